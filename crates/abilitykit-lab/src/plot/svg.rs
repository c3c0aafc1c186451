//! The pieces of SVG that a plot is made of.

use std::fmt::{self, Formatter};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::text::printable;

pub(super) fn line(
    f: &mut Formatter<'_>,
    from: (f64, f64),
    to: (f64, f64),
    colour: &str,
) -> fmt::Result {
    writeln!(
        f,
        r#"<path d="M{:.1} {:.1}L{:.1} {:.1}" stroke="{colour}"/>"#,
        from.0, from.1, to.0, to.1
    )
}

/// Writes `content` centred on the height `y`.
pub(super) fn text(
    f: &mut Formatter<'_>,
    (x, y): (f64, f64),
    colour: &str,
    style: &str,
    content: &str,
) -> fmt::Result {
    writeln!(
        f,
        r#"<text x="{x:.1}" y="{:.1}" fill="{colour}"{style}>{}</text>"#,
        y + 4.0,
        escaped(content)
    )
}

/// The path of a value that holds between changes. Changes within half a pixel of one another keep
/// only their extremes, so that the file's size follows the picture and not the scenario.
pub(super) fn steps(corners: impl Iterator<Item = (f64, f64)>) -> String {
    let mut corners = corners.peekable();
    let mut path = corners.next().map(|(x, y)| format!("M{x:.1} {y:.1}")).unwrap_or_default();
    while let Some((x, y)) = corners.next() {
        let (mut least, mut most, mut last) = (y, y, y);
        while let Some((_, y)) = corners.next_if(|next| next.0 < x + 0.5) {
            (least, most, last) = (least.min(y), most.max(y), y);
        }
        path += &format!("H{x:.1}");
        if least != most {
            path += &format!("V{least:.1}V{most:.1}");
        }
        path += &format!("V{last:.1}");
    }
    path
}

/// `name`, cut to about `columns` narrow characters.
pub(super) fn fitted(name: &str, columns: usize) -> String {
    if name.width() <= columns {
        return name.into();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used < columns
    };
    name.chars().take_while(fits).chain(['…']).collect()
}

pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
