//! The comment lines that mark the arms of an undecidable `#if` in the preprocessed text.

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::text::UNKNOWN;

use crate::expand::conditions::Truth;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::expand) enum Marker {
    If(Option<bool>),
    Else(Truth),
    EndIf,
}

const MARKERS: [Marker; 8] = [
    Marker::If(None),
    Marker::If(Some(false)),
    Marker::If(Some(true)),
    Marker::Else(Truth::Undecidable(None)),
    Marker::Else(Truth::Undecidable(Some(false))),
    Marker::Else(Truth::Undecidable(Some(true))),
    Marker::Else(Truth::Known(true)),
    Marker::EndIf,
];

impl Marker {
    pub(super) fn line(self) -> String {
        let number = MARKERS.iter().position(|known| *known == self).unwrap_or_default();
        format!("#{UNKNOWN}{number}\n")
    }
}

#[inline]
pub(in crate::expand) fn marker_at(cursor: &Cursor<'_>) -> Option<Marker> {
    let number =
        cursor.rest().strip_prefix(b"#")?.strip_prefix(UNKNOWN.encode_utf8(&mut [0; 4]).as_bytes())?.first()?;
    MARKERS.get(usize::from(number.checked_sub(b'0')?)).copied()
}
