use teem_core::{Files, Result, Start};

fn read(text: &str) -> Result<Start> {
    Start::read(&Files([("start.csv".to_owned(), text.as_bytes().into())].into()), "start.csv")
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = read("x,y,vx,vy\n1.5,-2,3,4\n5,6.25,7,8\n").unwrap();
    assert_eq!(clean.positions, [[1.5, -2.0, 0.0], [5.0, 6.25, 0.0]]);
    assert_eq!(clean.velocities, [[3.0, 4.0, 0.0], [7.0, 8.0, 0.0]]);
    for saved in [
        "\u{FEFF}x,y,vx,vy\r\n1.5,-2,3,4\r\n5,6.25,7,8",
        "sep=;\nx;y;vx;vy\n1,5;\u{2212}2;3;4\n5;6,25;7;8\n;;;\n",
        "Start, as surveyed\n\nX (m)\tY [m]\tV_x\tV_y\n1.5\t-2\t3\t4\n\n5\t6.25\t7\t8\n",
        "# x, y, vx, vy\n1.5e+00, -2.0e+00, 3, 4\n# a note\n5, 6.25, 7, 8\n",
        ",vy,name,vx,\"y\",x\n0,4,\"a, b\",3,-2,\"1.5\"\n1,8,c,7,6.25,5,,\n",
        "x,y,vx,vy\nm,[m],(m/s),m/s\n1.5,-2,3,4\n5,6.25,7,8\n",
        "x/m,y/m,vx/m/s,vy (m/s)\n1.5,-2,3,4\n# moved, by hand, twice, today\n5,6.25,7,8\n",
        "# x y vx vy\n1.5e+00 -2.0e+00 3 4\n5 6.25 7 8\n",
        "Positions x and y\nt,name,x,y,vx,vy\n0,#1,1.5,-2,3,4\n0,#2,5,6.25,7,8\n",
        "name,x,y,vx,vy,height\n#1,1.5,-2,3,4,1.8\n#2,5,6.25,7,8,1.8\n",
    ] {
        assert_eq!(read(saved).unwrap(), clean, "{saved}");
    }
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    for (text, line, words) in [
        ("", 1, "no row names"),
        ("1,2\n3,4\n", 1, "no row names"),
        ("x,y\n", 1, "no rows"),
        ("x,y,x\n1,2,3\n", 1, "two columns"),
        ("title\nx,y,z (mm)\n1,2,3\n", 2, "another unit"),
        ("x (mm),y (mm)\n1,2\n", 1, "another unit"),
        ("x,y\nmm,mm\n1,2\n", 2, "in `mm`"),
        ("x,y\n#DIV/0!,2\n1,2\n", 2, "not a number"),
        ("x,y,unit\n150,2,cm\n", 2, "in `cm`"),
        ("Nr;x;y\n1;1;2\nSumme;1;2\n", 3, "sum up"),
        ("x,y,vx\n1,2,3\n", 1, "both `vx` and `vy`"),
        ("x,y\n1,2\n\n3\n", 4, "`y` is missing"),
        ("x,y\n1,NaN\n", 2, "out of range"),
        ("x,y\n1,5,2,5\n", 2, "4 cells"),
        ("x,y\n\"1,500\",2\n", 2, "decimal mark"),
        ("x;y\n1,5;2\n1.500;2\n", 3, "decimal mark"),
        ("id,x,y\n1,1,2\n2,3,4\nTotal,4,6\n", 4, "sum up"),
        ("frame,x,y\n0,1,2\n1,1,2\n", 3, "second frame"),
        ("t,id,x,y\n0,1,1,2\n0.1,1,1,2\n", 3, "second frame"),
        ("Time (s),x,y\n0,1,2\n0.1,1,2\n", 3, "second frame"),
        ("x,y,floor\n1,2,0\n1,2,1\n", 3, "no column `z`"),
        ("x,y,z/mm\n1,2,3\n", 1, "another unit"),
        ("x,y,Z_cm\n1,2,3\n", 1, "another unit"),
        ("x,y,elevation in feet\n1,2,3\n", 1, "another unit"),
        ("x,y,vx (km/h),vy (km/h)\n1,2,3,4\n", 1, "another unit"),
        ("# units: mm\nx,y\n1,2\n", 2, "another unit"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.is_bad_input() && error.cause().contains(words), "{text}: {error}");
        assert_eq!((error.file(), error.place().unwrap().line), (Some("start.csv"), line), "{text}");
    }
}

#[test]
fn a_title_may_be_in_any_encoding_and_an_elevation_is_z() {
    let files =
        Files([("a.csv".to_owned(), b"Entr\xE9e \xD1\xF2\nx;y;Elevation\n1;2;3\n"[..].into())].into());
    assert_eq!(Start::read(&files, "a.csv").unwrap().positions, [[1.0, 2.0, 3.0]]);
}
