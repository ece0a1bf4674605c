use std::fs;

use teem_export::{Destination, PictureSettings, PictureWriter, Pixels};
use tempfile::tempdir;

use crate::{begin, names_in, paint, settings};

const KINDS: [&str; 4] = ["a.gif", "a.mp4", "a.png", "a.webm"];

fn gray() -> Vec<Vec<u8>> {
    vec![paint([16, 16], |_, _| [128, 128, 128, 255])]
}

#[test]
fn a_writer_that_is_dropped_or_got_no_frame_leaves_the_old_file_and_nothing_else() {
    let folder = tempdir().unwrap();
    for name in KINDS {
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        drop(begin(&path, settings([16, 16], 30.0), &gray()));
        begin(&path, settings([16, 16], 30.0), &[]).finish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old", "{name}");
    }
    assert_eq!(names_in(folder.path()), KINDS);
}

#[test]
fn a_finished_draft_that_cannot_take_its_name_is_kept_and_named() {
    let folder = tempdir().unwrap();
    for name in KINDS {
        let path = folder.path().join(name);
        let writer = begin(&path, settings([16, 16], 30.0), &gray());
        // No system lets a file replace a folder, so that stands in for a file that is open on Windows.
        fs::create_dir(&path).unwrap();
        let (error, kept) = (writer.finish().unwrap_err(), name.replace('.', ".new."));
        assert!(error.to_string().contains(&kept), "{error}");
        assert_eq!(crate::decode(&folder.path().join(kept)).len(), 16 * 16 * 4, "{name}");
    }
}

#[test]
fn a_picture_of_another_size_is_refused() {
    let folder = tempdir().unwrap();
    let mut writer = begin(&folder.path().join("a.gif"), settings([8, 8], 30.0), &[]);
    assert!(writer.write(Pixels::Srgb(&gray()[0])).is_err());
}

#[test]
fn what_cannot_be_written_is_bad_input() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let cases = [
        ("a.pgn", "did you mean `.png`?"),
        ("a", "does not end in a format"),
        ("folder.png", "is a folder"),
        ("missing/a.png", "folder does not exist"),
        ("file/a.png", "cannot write there"),
        ("file/%d.png", "cannot make its folder"),
        ("%04d.gif", "numbered by frame"),
        ("%d-%d.png", "give it once"),
        ("%99999999999999999999999d.png", "give it once"),
        ("a.mp4", "cannot be transparent"),
        ("a.csv", "cannot hold a picture"),
    ];
    for (name, words) in cases {
        let transparent = PictureSettings { transparent: true, ..settings([2, 2], 30.0) };
        let created =
            Destination::new(folder.path().join(name)).and_then(|to| PictureWriter::create(&to, transparent));
        let error = created.err().expect(name);
        assert!(error.is_bad_input() && error.to_string().contains(words), "{error}");
        assert!(error.file().unwrap().ends_with(name));
    }
    assert_eq!(names_in(folder.path()), ["file", "folder.png"]);
}

#[test]
fn outputs_overlap_however_they_are_spelled() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("inner")).unwrap();
    let to = |name| Destination::new(folder.path().join(name)).unwrap();
    for (a, b) in [("a.png", "inner/../a.png"), ("new/%04d.png", "./new/0012.png"), ("%03d.png", "%04d.png")]
    {
        assert!(to(a).overlaps(&to(b)) && to(b).overlaps(&to(a)), "{a} {b}");
    }
    for (a, b) in [("a.png", "inner/a.png"), ("%04d.png", "12.png"), ("%04d.png", "%04d.exr")] {
        assert!(!to(a).overlaps(&to(b)), "{a} {b}");
    }
}

#[test]
#[cfg(unix)]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempdir().unwrap();
    let [real, link, plain] = ["real.png", "link.png", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real.png", &link).unwrap();
    fs::write(&plain, "").unwrap();
    begin(&link, settings([16, 16], 1.0), &gray()).finish().unwrap();
    assert!(link.is_symlink());
    assert_eq!(mode(&real), mode(&plain));

    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    begin(&real, settings([16, 16], 1.0), &gray()).finish().unwrap();
    assert_eq!(mode(&real), 0o640);

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    let refusal = PictureWriter::create(&Destination::new(&link).unwrap(), settings([16, 16], 1.0)).err();
    assert!(refusal.unwrap().cause().contains("read-only"));
}
