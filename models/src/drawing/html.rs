//! Drawings as pages to print: one HTML file without scripts or links.

use quick_xml::escape::escape;

use super::picture::{FONTS, inline_svg};
use super::{Drawing, printable};

/// The room on a page, in millimetres. With its margins, that fits both A4 and Letter.
const WIDTH: usize = 184;
const HEIGHT: usize = 250;

/// Makes the file a piece at a time, so that it may have any length.
#[derive(Debug)]
#[doc(hidden)]
pub struct Pages {
    title: String,
    per_page: usize,
    entries: usize,
}

impl Pages {
    /// Pages that have a title at their head, which may be empty, and so many drawings each.
    pub fn new(title: &str, per_page: usize) -> Self {
        Self { title: escape(printable(title)).into_owned(), per_page: per_page.max(1), entries: 0 }
    }

    /// Whether nothing has been added.
    pub fn is_empty(&self) -> bool {
        self.entries == 0
    }

    /// The text for one more place on a page. A place without a drawing keeps the others in theirs.
    pub fn add(&mut self, caption: &str, drawing: Option<&Drawing>) -> String {
        let page = || {
            format!(
                "<section><header><h1>{}</h1>{}</header>\n",
                self.title,
                self.entries / self.per_page + 1
            )
        };
        let before = match self.entries {
            0 => self.head() + &page(),
            entries if entries.is_multiple_of(self.per_page) => format!("</section>\n{}", page()),
            _ => String::new(),
        };
        self.entries += 1;
        let (caption, picture) =
            (escape(printable(caption)), drawing.map(inline_svg).unwrap_or_default());
        format!("{before}<figure><figcaption>{caption}</figcaption>\n{picture}</figure>\n")
    }

    /// The text that ends the file.
    pub fn end(&self) -> String {
        (if self.is_empty() { self.head() } else { "</section>\n".into() }) + "</body>\n</html>\n"
    }

    fn head(&self) -> String {
        let rows = |columns: usize| self.per_page.div_ceil(columns);
        let size = |columns: usize| (WIDTH / columns).min((HEIGHT - 20) / rows(columns));
        let columns = (1..=self.per_page.min(WIDTH)).rev().max_by_key(|&it| size(it)).unwrap_or(1);
        let (rows, gap) = (rows(columns), (16 / columns).min(8));
        let title = if self.title.is_empty() { "Puzzles" } else { &self.title };
        format!(
            "<!DOCTYPE html>
<html>
<head>
<meta charset=\"utf-8\">
<title>{title}</title>
<style>
@page {{ margin: 12mm }}
body {{ margin: 0; font: 11pt {FONTS}; print-color-adjust: exact }}
section {{ width: {WIDTH}mm; height: {HEIGHT}mm; margin: 0 auto; break-inside: avoid; display: grid; gap: {gap}mm;
  grid-template: auto repeat({rows}, minmax(0, 1fr)) / repeat({columns}, minmax(0, 1fr)) }}
section + section {{ break-before: page }}
@media screen {{ section {{ margin: 12mm auto }} }}
header {{ grid-column: 1 / -1; display: flex; justify-content: space-between; align-items: baseline; gap: 8mm }}
h1 {{ margin: 0; font-size: 16pt; max-height: 2.4em; overflow: hidden }}
figure {{ margin: 0; display: flex; flex-direction: column; gap: 1mm }}
figcaption {{ flex: none; max-height: 3.6em; overflow: hidden; text-align: center; overflow-wrap: anywhere }}
svg {{ flex: 1; min-height: 0; width: 100% }}
</style>
</head>
<body>
"
        )
    }
}
