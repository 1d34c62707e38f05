//! Word lists in every form, and the sheets of real ones.

use attractor::games::word_game::{Accents, WordGame, WordList};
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
    assert!(WordList::parse(" \n,;", Accents::Fold).unwrap_err().to_string().contains("empty"));
    assert!(
        WordList::parse("1\n2", Accents::Fold).unwrap_err().to_string().contains("its 2 entries")
    );
}

#[test]
fn accents_can_be_kept() {
    assert_eq!(words("élan,e\u{301}lan,elan,straße,ﬁn", Accents::Keep).0, "ELAN FIN STRASSE ÉLAN");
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
