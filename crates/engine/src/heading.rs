//! The words of a heading or a label, as one kind of evidence about it.

/// In lower case: "osTime2" and "OS.time_2" are both os, time, 2.
#[derive(Clone, Debug, PartialEq)]
pub struct Words(pub Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let mut spaced = String::new();
        let mut last = ' ';
        for sign in text.chars() {
            if last.is_lowercase() && sign.is_uppercase() || last.is_numeric() != sign.is_numeric()
            {
                spaced.push(' ');
            }
            spaced.push(if sign.is_alphanumeric() { sign } else { ' ' });
            last = sign;
        }
        Self(spaced.split_whitespace().map(str::to_lowercase).collect())
    }

    /// Whether any word is [`listed`].
    pub fn any(&self, list: &str) -> bool {
        self.0.iter().any(|word| listed(word, list))
    }

    pub fn all(&self, list: &str) -> bool {
        self.0.iter().all(|word| listed(word, list))
    }
}

/// `list` has spaces between its words, and a star stands for any ending.
pub fn listed(word: &str, list: &str) -> bool {
    list.split_whitespace()
        .any(|other| match other.strip_suffix('*') {
            Some(start) => word.starts_with(start),
            None => word == other,
        })
}
