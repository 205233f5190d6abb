//! Recordings as mail programs, chats and editors hand them on.

use crate::format::recordings::{Entry, read, write_file, write_text};
use crate::level::{Action, Cell, Recording, Step, limits};

pub fn games() -> Vec<Recording> {
    let step = |x| Step { tick: 7 * x as u64, action: Action::Build { tower: "bow".into(), at: Cell::new(x, 2) } };
    let game = |attempt| Recording {
        attempt,
        nickname: "Zoë".into(),
        remark: "難しい>\"BEGIN-TOWERLAB-GAME-\"".into(),
        bot: Some("test".into()),
        seed: u64::MAX,
        steps: (0..20).map(step).collect(),
        ..Recording::default()
    };
    (1..=3).map(game).collect()
}

fn whole() -> Vec<Result<Entry, String>> {
    games().into_iter().map(|game| Ok(Entry::Recording(game))).collect()
}

fn wrapped(text: &str, width: usize, between: &str) -> String {
    let signs: Vec<_> = text.chars().collect();
    signs.chunks(width).map(String::from_iter).collect::<Vec<_>>().join(between)
}

#[track_caller]
fn only_cause(text: impl AsRef<[u8]>) -> String {
    let [Err(cause)] = &read(text.as_ref())[..] else { panic!("it should have one cause") };
    cause.clone()
}

#[test]
fn mail_and_chat_change_no_game() {
    let (file, text) = (write_file(&games()), write_text(&games()));
    let pretty = |line| format!("{:#}", serde_json::from_str::<serde_json::Value>(line).unwrap());
    let texts = [
        file.clone(),
        file.replace('\n', ""),
        format!("\u{feff}{}", file.replace('\n', "\r\n")),
        format!("Ann wrote:\n> > {}\nBye", wrapped(&file, 997, "\r\n> > ")),
        wrapped(&file, 41, "\n"),
        format!("[{}]", file.lines().map(pretty).collect::<Vec<_>>().join(",")),
        text.clone(),
        text.replace('\n', " "),
        text.replace('\n', "=20\r\n"),
        format!("Hi! Fun - thanks.\n```\n{text}```\n-- \nAnn"),
        wrapped(&text, 13, "\r\n>\u{a0}>\u{200b} "),
        write_text(&games()[..1]) + &write_file(&games()[1..2]) + &write_text(&games()[2..]),
    ];
    for text in texts {
        assert_eq!(read(text.as_bytes()), whole(), "{text}");
    }
    let utf_16: Vec<_> = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&utf_16), whole());
    assert_eq!(read(&[b"Gr\xfc\xdfe\n", text.as_bytes()].concat()), whole());
}

#[test]
fn a_game_cut_anywhere_is_named_and_spares_the_others() {
    for write in [write_file, write_text] {
        let [first, second, third] = [0, 1, 2].map(|index| write(&games()[index..=index]).into_bytes());
        for kept in 24..second.len() - 1 {
            let found = read(&[&first, &second[..kept], b"\n", &third].concat());
            assert_eq!([&found[0], found.last().unwrap()], [&whole()[0], &whole()[2]]);
            assert!(found[1].as_ref().is_err_and(|cause| cause.contains("cut short")), "{found:?}");
        }
    }
}

#[test]
fn each_kind_of_damage_has_its_cause() {
    let (file, text) = (write_file(&games()[..1]), write_text(&games()[..1]));
    let without_a_row: Vec<_> = text.lines().enumerate().filter(|row| row.0 != 2).map(|row| row.1).collect();
    for (damaged, cause) in [
        (without_a_row.join("\n"), "lost or changed"),
        (text[30..].into(), "beginning is missing"),
        (file.replace("\"towerlab_recording\":1", "\"towerlab_recording\":2").replace("BEGIN", ""), "newer Towerlab"),
        (file.replace("\"seed\"", "\"sed\"").replace("BEGIN", ""), "missing field `seed`"),
        ("(version: 1, noise: 0.2)".into(), "persona"),
        ("(version: 1, steps: [(action: Sell(at: (1".into(), "line 1"),
        ("Sorry, forgot to attach it".into(), "no recording"),
        (String::new(), "empty"),
    ] {
        assert!(only_cause(&damaged).contains(cause), "{}", only_cause(&damaged));
    }
}

#[test]
fn what_is_huge_is_refused() {
    let long = [Recording { remark: "a".repeat(limits::RECORDING_BYTES), ..Recording::default() }];
    assert!(only_cause(write_file(&long)).contains("MB a game"));
    let packed = write_text(&long);
    assert!(only_cause(&packed).contains("MB a game"));
    assert!(only_cause(packed.repeat(20)).contains("unpack to more than"));
    assert!(only_cause("-END-GAME".repeat(limits::RECORDINGS_A_FILE + 1)).contains("more games than"));
}

#[test]
fn a_strangers_words_are_one_plain_line() {
    let loud = Recording { nickname: "n".repeat(99), remark: "\u{1b}[2Ja\nb\u{202e}".into(), ..Recording::default() };
    let [Ok(Entry::Recording(read))] = &read(write_file(&[loud]).as_bytes())[..] else { panic!() };
    assert_eq!((read.nickname.len(), &*read.remark), (Recording::NICKNAME_LENGTH, "[2Ja b"));
}
