//! One web page that holds the player and levels to play in it.

use super::{files, recordings};
use crate::level::{Level, Recording, Targets};
use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The compiled `player/`.
#[derive(Clone, Copy)]
pub struct Player {
    pub script: &'static str,
    /// WebAssembly, gzipped.
    pub module: &'static [u8],
}

#[derive(Default)]
pub struct Page<'a> {
    pub title: &'a str,
    /// Shown under the title.
    pub notes: &'a str,
    /// Each with its pictures, as their links and their places in `pictures`.
    pub levels: Vec<(&'a Level, BTreeMap<String, usize>)>,
    /// PNG files.
    pub pictures: Vec<Arc<[u8]>>,
    pub may_rewind: bool,
}

/// The browser itself sees to it that the page fetches and sends nothing.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; \
                      img-src data:; form-action 'none'; base-uri 'none'";

impl Page<'_> {
    pub fn write(&self, player: Player) -> String {
        format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}<script id="contents" type="application/json">{contents}</script>
<script id="module" type="application/gzip">{module}</script>
<script>
{bindings}</script>
<script>
{script}</script>
<script id="font-licences" type="text/plain">
{inter}
{lucide}</script>
</body>
</html>
"#,
            title = escape(self.title),
            style = include_str!("page.css"),
            body = include_str!("body.html"),
            // With no `<` in it, no text can end the element.
            contents = self.contents().to_string().replace('<', r"\u003c"),
            module = BASE64_STANDARD.encode(player.module),
            bindings = player.script,
            script = include_str!("page.js"),
            inter = include_str!("../../ui/fonts/Inter-LICENSE.txt"),
            lucide = include_str!("../../ui/fonts/Lucide-LICENSE.txt"),
        )
    }

    fn contents(&self) -> serde_json::Value {
        let level = |(level, pictures): &(&Level, _)| {
            // These are the designer's own business.
            let (preset_link, playtests, targets) =
                (None, String::new(), Targets { win_wave: level.targets.win_wave, ..Targets::default() });
            let text = files::write_level(&Level { preset_link, playtests, targets, ..Level::clone(level) });
            json!({"name": level.name, "fingerprint": level.fingerprint(), "text": text, "pictures": pictures})
        };
        json!({
            "title": self.title,
            "notes": self.notes,
            "levels": self.levels.iter().map(level).collect::<Vec<_>>(),
            "pictures": self.pictures.iter().map(|png| BASE64_STANDARD.encode(png)).collect::<Vec<_>>(),
            "mayRewind": self.may_rewind,
            "extension": recordings::EXTENSION,
            "nicknameLength": Recording::NICKNAME_LENGTH,
            "remarkLength": Recording::REMARK_LENGTH,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::builtin;

    #[test]
    fn a_level_comes_out_of_its_page_as_it_went_in_and_its_text_stays_text() {
        const MARKUP: &str = "</script></title><!--<script>alert(1)</script> {body} & \"so on\"";
        let mut level = builtin::example("meadow").unwrap();
        (level.name, level.notes, level.playtests) = (MARKUP.into(), MARKUP.into(), "private/games".into());
        let page = Page { title: MARKUP, notes: MARKUP, levels: vec![(&level, BTreeMap::new())], ..Page::default() };
        let html = page.write(Player { script: "", module: &[] });
        assert!(!html.contains("<script>alert") && !html.contains("<!--") && !html.contains("private/games"));
        assert_eq!(html.matches("</title>").count(), 1);

        let contents = html.split(r#"type="application/json">"#).nth(1).unwrap().split("</script>").next().unwrap();
        let contents: serde_json::Value = serde_json::from_str(contents).unwrap();
        let read = files::read_level(contents["levels"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!((&*read.name, read.fingerprint()), (MARKUP, level.fingerprint()));
    }
}
