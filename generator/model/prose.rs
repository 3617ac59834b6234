//! Formatted text. It contains no markup: every string is literal text.

/// A sequence of blocks.
pub type Prose = Vec<ProseBlock>;

/// The contents of a paragraph.
pub type Phrase = Vec<Inline>;

/// A block-level element.
#[derive(Clone, Debug, PartialEq)]
pub enum ProseBlock {
    Paragraph(Phrase),
    List {
        is_ordered: bool,
        items: Vec<Prose>,
    },
    /// Preformatted lines of C.
    Listing(String),
    Table(ProseTable),
}

/// A table. All of its rows have the same number of cells.
#[derive(Clone, Debug, PartialEq)]
pub struct ProseTable {
    pub title: Phrase,
    /// The column headings. It is empty if the table has no header row.
    pub header: Vec<Prose>,
    pub rows: Vec<crate::diagnostics::Spanned<Vec<Prose>>>,
}

/// A run of text with one style.
#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    Text(String),
    Code(String),
    /// Italic text, which includes the names of parameters.
    Emphasis(String),
    Strong(String),
    /// A reference to a command, constant, type or extension, by its C name.
    Reference(String),
    /// The occurrence of a C name that defines it.
    Anchor(String),
}

impl Inline {
    /// Returns the text without its style.
    pub fn as_str(&self) -> &str {
        let (Self::Text(text)
        | Self::Code(text)
        | Self::Emphasis(text)
        | Self::Strong(text)
        | Self::Reference(text)
        | Self::Anchor(text)) = self;
        text
    }

    /// Returns the C name of a reference or an anchor.
    pub fn as_name(&self) -> Option<&str> {
        matches!(self, Self::Reference(_) | Self::Anchor(_)).then(|| self.as_str())
    }
}

/// Returns the paragraphs of `prose` in document order, including those in lists but not in tables.
pub fn list_paragraphs(prose: &[ProseBlock]) -> Vec<&Phrase> {
    let mut paragraphs = Vec::new();
    for block in prose {
        match block {
            ProseBlock::Paragraph(phrase) => paragraphs.push(phrase),
            ProseBlock::List { items, .. } => {
                paragraphs.extend(items.iter().flat_map(|item| list_paragraphs(item)));
            }
            ProseBlock::Listing(_) | ProseBlock::Table(_) => {}
        }
    }
    paragraphs
}
