//! Word lists in every form, and the sheets of real ones.

use attractor::games::word_game::{Accents, ListOptions, WordGame, WordList};
use attractor::{Budget, Game, Outcome, Player, Sheet, Solver, Value, solve};

fn words(text: &str, accents: Accents) -> (String, usize) {
    let list = WordList::parse(text, accents).unwrap();
    (list.iter().collect::<Vec<_>>().join(" "), list.skipped())
}

/// The smallest sheet after `prefix`, once the verifier has accepted it.
fn sheet(solver: &dyn Solver<WordGame>, prefix: &str) -> Vec<String> {
    let sheet = Sheet::smallest(solver, &solver.game().position(prefix).unwrap()).unwrap();
    sheet
        .strategy()
        .verify(solver.game(), Outcome::win(sheet.strategy().player()), &Budget::new())
        .unwrap();
    sheet
        .lines()
        .unwrap()
        .iter()
        .map(|line| prefix.chars().chain(line.iter().copied()).collect())
        .collect()
}

fn debian_list(name: &str) -> WordList {
    let text = std::fs::read_to_string(format!("/usr/share/dict/{name}"))
        .expect("install Debian's wfrench and wamerican");
    WordList::parse(&text, Accents::Fold).unwrap()
}

#[test]
fn every_form_gives_the_clean_list() {
    for text in [
        "bis\nélan\nœuf\n",
        "\u{feff}BIS\r\n\r\nÉlan\r\nŒUF",
        "bis\re\u{301}lan\roeuf\r",
        "ｂｉｓ\nélan\nœuf",
        "oeuf, elan ;bis\tbis,,\n",
        "\"bis\", 'élan' ; « œuf »\n\"\"\n",
        " \u{a0}“bis” \u{2028}\" elan \"\n\u{feff}oeuf",
    ] {
        assert_eq!(words(text, Accents::Fold), ("BIS ELAN OEUF".into(), 0), "{text:?}");
    }
}

#[test]
fn entries_with_more_than_letters_are_skipped_and_counted() {
    let text = "aujourd'\n'tis\nbob\nab-c\nx1\ndeux mots\n\"a,b,c\"\n\"open\nbis\n\u{301}";
    assert_eq!(words(text, Accents::Fold), ("BIS BOB".into(), 8));
    let list = WordList::parse(text, Accents::Fold).unwrap();
    assert_eq!(list.first_skipped(), ["aujourd'", "'tis", "ab-c", "x1", "deux mots"]);
    assert!(WordList::parse(" \n,;", Accents::Fold).unwrap_err().to_string().contains("empty"));
    assert!(
        WordList::parse("x1\nx2", Accents::Fold).unwrap_err().to_string().contains("its 2 entries")
    );
}

#[test]
fn accents_can_be_kept() {
    assert_eq!(words("élan,e\u{301}lan,elan,straße,ﬁn", Accents::Keep).0, "ELAN FIN STRASSE ÉLAN");
}

fn assert_words(cases: &[(&str, &str)], accents: Accents) {
    for (text, expected) in cases {
        assert_eq!(words(text, accents), (expected.to_string(), 0), "{text:?}");
    }
}

#[test]
fn different_letters_stay_apart_with_or_without_accents() {
    for accents in [Accents::Fold, Accents::Keep] {
        let cases = [
            ("ål\napa", "APA ÅL"),
            ("a\u{30a}l\napa", "APA ÅL"),
            ("año\nano", "ANO AÑO"),
            ("æble\nøl\nabe", "ABE ÆBLE ØL"),
            ("schwül\nschwul", "SCHWUL SCHWÜL"),
            ("łódź\nlody", "LODY ŁÓDŹ"),
            ("řád\nrad", "RAD ŘÁD"),
            ("мой\nмоим", "МОИМ МОЙ"),
            ("їжа\nіти\nўсё", "ІТИ ЇЖА ЎСЁ"),
            ("ばら\nはなび\nパン\nﾊﾞﾗ", "はなび ばら バラ パン"),
            ("ile\nırak\nİLE\nIRAK\ni\u{307}le\nçay", "IRAK ÇAY İLE"),
            ("ป่า\nปา\nน้ำ", "น้ำ ปา ป่า"),
            ("सच्चा", "सच्चा"),
            ("물\n\u{1106}\u{116e}\u{11af}", "물"),
            ("MAẞ\nmaß", "MASS"),
        ];
        assert_words(&cases, accents);
    }
}

#[test]
fn mere_accents_fold() {
    let cases = [
        ("aigüe,capharnaüm,ça,naïf,où", "AIGUE CA CAPHARNAUM NAIF OU"),
        ("perché,però,così", "COSI PERCHE PERO"),
        ("canción,pingüino,niño", "CANCION NIÑO PINGUINO"),
        ("idé,år", "IDE ÅR"),
        ("λόγος,моло\u{301}ко", "ΛΟΓΟΣ МОЛОКО"),
        ("שָׁלוֹם", "שלום"),
        ("co\u{ad}op", "COOP"),
    ];
    assert_words(&cases, Accents::Fold);
}

#[test]
fn a_letter_is_its_own_above_one_word_in_a_hundred_or_when_stated() {
    let read = |plain: usize, options: ListOptions| {
        let list = WordList::parse_with(&("ål,øl,".to_owned() + &"zoo,".repeat(plain)), &options)?;
        let words = list.iter().collect::<Vec<_>>().join(" ");
        attractor::Result::<_>::Ok(format!("{}: {words}", list.own_letters()))
    };
    let usual = || ListOptions::new(Accents::Fold);
    assert_eq!(read(197, usual()).unwrap(), "ÅØ: ZOO ÅL ØL");
    assert_eq!(read(198, usual()).unwrap(), ": AL OL ZOO");
    assert_eq!(read(198, usual().letters("a\u{30a}, ä")).unwrap(), "ÄÅ: OL ZOO ÅL");
    assert_eq!(read(0, usual().letters("")).unwrap(), ": AL OL");
    assert!(read(0, usual().letters("å1")).unwrap_err().to_string().contains("'1'"));
}

#[test]
fn a_prefix_is_spelled_as_its_list() {
    let game = WordGame::new(&WordList::parse("ile\nırak", Accents::Fold).unwrap());
    assert_eq!(solve(&game).unwrap().winning_moves(&game.start()).unwrap(), ['İ']);
    assert_eq!(["il", "ır"].map(|it| game.spell(&game.position(it).unwrap())), ["İL", "IR"]);
}

#[test]
fn brackets_flags_and_headers_are_not_part_of_the_words() {
    for text in [
        "{cat, lion, dog}",
        "[\"cat\",\"lion\",\"dog\"]\n",
        "\u{feff}[\r\n  'cat',\r\n  'lion',\r\n  'dog'\r\n];",
        "(cat, lion, dog)",
        "[[cat, lion], [dog]]",
        "3\ncat/MS\nlion\ndog/MS",
        "\u{feff}3\r\ta comment, here\r\tcat/12,7\rlion po:noun\rdog/A\tst:hound",
        "entry,score\ncat,12\nlion,7\ndog,",
        "Wort;Häufigkeit\ncat;1,5\nlion;-2\ndog;3 %",
        "順位\t単語\n1\tcat\n2\tlion\n3\tdog",
        "kind,word,uses\nnoun,cat,1\nnoun,lion,2\nnoun,dog,4\n,Total,7",
        ",word\n0,cat\n1,lion\n2,dog",
        "Animals,\n,\n\"word\",\"uses (2020)\"\ncat,\"1,200\"\nlion,1e3\ndog,4",
        "mot;sens\ncat;petit, félin\nlion;grand félin\ndog;un chien",
    ] {
        assert_words(&[(text, "CAT DOG LION")], Accents::Fold);
    }
    let list = WordList::parse("entry,score\nlion,12\nwolf,7", Accents::Fold).unwrap();
    assert_eq!(list.header(), Some("entry,score"));
    assert_eq!(words("word,uses\nlion,9\ntotal,7", Accents::Fold).0, "LION TOTAL");
    for (text, cause) in [
        ("word,kind,n\nlion,noun,1", "\"word\" and \"kind\""),
        ("Details,Values\nword,uses\nlion,1\nwolf,2", "\"word,uses\" may be a second header"),
    ] {
        let error = WordList::parse(text, Accents::Fold).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn what_only_resembles_those_keeps_its_words() {
    for (text, skipped) in [
        ("cat,dog\nlion", 0),
        ("cat,1\ndog,2\nlion,3", 3),
        ("cat,\ndog,2\nlion,3", 2),
        ("cat,1\ndog,none yet\nlion,3", 3),
        ("cat,dog\nlion,it's", 1),
        ("cat\ndog\nlion\nand/or\nwolf(s)", 2),
        ("words = [cat, dog, lion]", 1),
    ] {
        assert_eq!(words(text, Accents::Fold), ("CAT DOG LION".into(), skipped), "{text:?}");
    }
}

#[test]
fn names_can_be_left_out() {
    let read = |text| WordList::parse_with(text, &ListOptions::new(Accents::Fold).names(false));
    let list = read("Paris,paris,NASA,pH,Évry,élan,물").unwrap();
    assert!(list.iter().eq(["ELAN", "PARIS", "물"]));
    assert!(read("CAT,DOG").unwrap_err().to_string().contains("capital"));
}

#[test]
fn five_words() {
    let game = WordGame::new(&WordList::parse("arbre,arbres,bob,boum,bis", Accents::Fold).unwrap());
    let solution = solve(&game).unwrap();
    assert_eq!(
        (solution.positions(), solution.value(&game.start()).unwrap()),
        (14, Value::win(Player::One, 3))
    );
    assert_eq!(
        (solution.winning_moves(&game.start()).unwrap(), sheet(&solution, "")),
        (vec!['B'], vec!["BIS".into(), "BOB".into()])
    );
    assert_eq!(game.spell(&game.position(" bô").unwrap()), "BO");
    assert_eq!(game.position("bz").unwrap_err().to_string(), "no word starts with \"BZ\"");
}

#[test]
fn ghost_ends_at_the_first_word_that_counts() {
    let game =
        WordGame::ghost(&WordList::parse("cat,cats,catsup,dog", Accents::Fold).unwrap()).unwrap();
    assert_eq!(
        (game.words(), solve(&game).unwrap().value(&game.start()).unwrap()),
        (2, Value::win(Player::One, 4))
    );
    assert!(game.position("catsu").unwrap_err().to_string().contains("complete"));
    assert!(WordGame::ghost(&WordList::parse("cat", Accents::Fold).unwrap()).is_err());
}

#[test]
#[ignore = "needs Debian's wfrench 1.2.7"]
fn debian_french() {
    let game = WordGame::new(&debian_list("french"));
    let solution = solve(&game).unwrap();
    assert_eq!(
        (game.words(), solution.winning_moves(&game.start()).unwrap()),
        (325_313, vec!['N', 'X'])
    );
    assert_eq!(
        sheet(&solution, "").join(" "),
        "XANTHELASMA XANTHIE XANTHODERME XENARTHRE XENELASIE XENON XIANG XYSTE"
    );
    assert_eq!(sheet(&solution, "A"), ["AQUEDUCS", "AQUEUX"]);
    assert_eq!(sheet(&solution, "G"), ["GNAULE", "GNEISS", "GNIOLE", "GNOCCHIS"]);
}

#[test]
#[ignore = "needs Debian's wamerican 2020.12.07"]
fn debian_american() {
    let list = debian_list("american-english");
    let (game, ghost) = (WordGame::new(&list), WordGame::ghost(&list).unwrap());
    let (solution, ghost_solution) = (solve(&game).unwrap(), solve(&ghost).unwrap());
    let answers = sheet(&solution, "");
    assert_eq!((game.words(), solution.winning_moves(&game.start()).unwrap()), (73_603, vec![]));
    assert_eq!((answers.len(), answers[0].as_str(), answers[27].as_str()), (28, "AJAR", "ZN"));
    assert_eq!(
        (ghost.words(), ghost_solution.winning_moves(&ghost.start()).unwrap()),
        (72_254, vec!['J', 'R'])
    );
    assert_eq!(sheet(&ghost_solution, "").join(" "), "JAZZ JEDI JIUJITSU JOWL JPEG JUST");
}
