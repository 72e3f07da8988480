//! What the headings that people really use say about a column or a row.

/// A heading in lower case without its spaces and punctuation: "Gene ID" and "gene_id" are one.
pub fn plain_heading(heading: &str) -> String {
    let kept = heading.chars().filter(|sign| sign.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

/// A heading's words in lower case: "LFQ intensity", "est_counts" and "NumReads" have two each.
pub fn words(heading: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut last = ' ';
    for sign in heading.chars() {
        let word = words.last_mut().expect("there is always one");
        // The small first letters of "iBAQ" and "pValue" are no words.
        let is_hump = sign.is_uppercase() && !last.is_uppercase() && word.len() > 1;
        if is_hump || !sign.is_alphanumeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| sign.is_alphanumeric()) {
            word.extend(sign.to_lowercase());
        }
        last = sign;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a word is one of some that have spaces between them.
pub fn listed(word: &str, words: &str) -> bool {
    // Every heading of a wide table passes here, and a search rules most out faster than a split.
    words.contains(word) && words.split_whitespace().any(|other| other == word)
}

/// Whether a heading, made plain, is one of some words.
pub(crate) fn among(heading: &str, words: &str) -> bool {
    listed(&plain_heading(heading), words)
}

/// Heads a column of names: "gene", "ID_REF", "Ensembl gene ID", "Sample name".
pub fn heads_names(heading: &str) -> bool {
    const THINGS: &str = "gene genes probe probes probeset sample samples patient subject case \
        feature protein transcript target tracking row entrez entrezgene ensembl ensemblgene \
        ensembltranscript ncbi ncbigene hugo hgnc mgi externalgene uniq unique uniprot locus orf \
        yorf mirna metabolite cell genestable";
    const KINDS: [&str; 12] = [
        "",
        "id",
        "ids",
        "name",
        "names",
        "symbol",
        "symbols",
        "identifier",
        "accession",
        "idref",
        "tag",
        "barcode",
    ];
    let plain = plain_heading(heading);
    let is_thing = |thing: &str| thing.is_empty() || among(thing, THINGS);
    plain == "unnamed0"
        || !plain.is_empty()
            && KINDS
                .iter()
                .any(|kind| plain.strip_suffix(kind).is_some_and(is_thing))
}

pub(crate) fn heads_samples(heading: &str) -> bool {
    let plain = plain_heading(heading);
    heads_names(heading)
        && ["sample", "patient", "subject"]
            .iter()
            .any(|thing| plain.starts_with(thing))
}

/// Heads something known about genes that is often a number, yet is no measurement.
pub(crate) fn describes_genes(heading: &str) -> bool {
    const WORDS: &str = "description chr chrom chromosome chromosomename seqnames strand length \
        genelength transcriptlength effectivelength exonlength gccontent gweight gorder taxid \
        geneid entrez entrezid entrezgene entrezgeneid ncbigeneid basemean log2foldchange lfcse \
        stat pvalue pval padj adjpval qvalue fdr logfc logcpm aveexpr";
    among(heading, WORDS)
        || words(heading)
            .last()
            .is_some_and(|word| listed(word, "chr chrom chromosome strand"))
}

/// Heads a place in the genome, if a chromosome, a strand or a length stands beside it.
pub(crate) fn may_be_position(heading: &str) -> bool {
    among(
        heading,
        "start end stop width pos position startposition endposition genestart geneend \
         genestartbp geneendbp txstart txend chromstart chromend",
    )
}

/// Heads something known about samples that is often a number, yet is no gene.
pub(crate) fn describes_samples(heading: &str) -> bool {
    among(
        heading,
        "age batch class cluster condition day days dose eorder event eweight gender grade group hours label \
         minutes replicate sex stage status survival time timepoint treatment",
    )
}

/// As [`describes_samples`], for a name that may have other words too: "Tumour size".
pub(crate) fn names_trait(name: &str) -> bool {
    let is_trait = |word: &String| {
        describes_samples(word) || listed(word, "bmi bodyweight cage pmi rin size weight")
    };
    // Not in the middle, as in "HLA class I".
    let words = words(name);
    let mut ends = words.first().into_iter().chain(words.last());
    describes_samples(name) || !name.contains(char::is_numeric) && ends.any(is_trait)
}

/// Heads the running number that R and pandas put before a table.
pub(crate) fn heads_row_numbers(heading: &str) -> bool {
    heading.is_empty() || among(heading, "column1 x unnamed0 index no")
}

/// Names a row that sums up the others: a spreadsheet's total, or the reads that STAR, HTSeq or
/// featureCounts gave to no gene.
pub(crate) fn names_summary(name: &str) -> bool {
    const UNCOUNTED: &str =
        "nofeature ambiguous toolowaqual notaligned alignmentnotunique unmapped multimapping";
    // Every name of a large table passes here, and few have only letters.
    !name.contains(|sign: char| sign.is_ascii_digit())
        && (among(name, "total totals grandtotal sum")
            || name.starts_with("Unassigned_")
            || among(name.strip_prefix("N_").unwrap_or(name), UNCOUNTED))
}

/// Whether a spreadsheet has made a date of a symbol such as SEPT7: "7-Sep", "Sep-07", "2021-09-07".
pub(crate) fn is_date(name: &str) -> bool {
    let parts = || {
        name.split(['-', '/', '.', ' '])
            .filter(|part| !part.is_empty())
    };
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| among(part, "feb mar mrz mär apr sep sept oct okt nov dec dez");
    match parts().take(4).collect::<Vec<_>>()[..] {
        // The worm's sep-1 and apr-1 are real genes; spreadsheets write two digits there.
        [month, day] if is_digits(day) => day.len() == 2 && is_month(month),
        [day, month] | [day, month, _] if is_digits(day) && is_month(month) => true,
        [a, b, c] => {
            [a, b, c].into_iter().all(is_digits) && b.len() <= 2 && a.len().max(c.len()) == 4
        }
        _ => false,
    }
}
