//! Steiner problems in SteinLib's format, with or without prizes.

use heatweave_science::interactome::Meaning;
use itertools::Itertools;

use super::Builder;
use crate::{Error, Line, Lines, Result, limits, quoted};

fn number(line: &Line, text: &str) -> Result<f64> {
    let value = text
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value >= 0.0);
    value.ok_or_else(|| {
        Error::on_line(
            line.number,
            format!("{} is not a number from 0 up.", quoted(text)),
        )
    })
}

pub(super) fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let (mut section, mut promised, mut roots) = (String::new(), Vec::new(), Vec::new());
    let mut terminals = 0;
    for line in Lines::open(bytes)? {
        let line = line?;
        let text = line.text.to_lowercase();
        let nodes = builder.list.prizes.len();
        let node = |text: &str| {
            let node = text
                .parse::<usize>()
                .ok()
                .filter(|node| (1..=nodes).contains(node));
            let problem = || {
                format!(
                    "{} is not a node from 1 to {nodes}, as the Nodes line allows.",
                    quoted(text)
                )
            };
            node.map(|node| node - 1)
                .ok_or_else(|| Error::on_line(line.number, problem()))
        };
        match (section.as_str(), &text.split_whitespace().collect_vec()[..]) {
            (_, ["section", name, ..]) => section = (*name).to_owned(),
            (_, ["end"]) => section.clear(),
            (_, []) => {}
            (_, [first, ..]) if first.starts_with('#') => {}
            ("graph", ["nodes", count]) => {
                let count = number(&line, count)? as usize;
                if count > limits::ROWS {
                    return Err(Error::too_many(limits::ROWS, "nodes"));
                }
                let names = (nodes + 1..=count).map(|node| node.to_string());
                builder.list.nodes.names.extend(names);
                builder.list.prizes.resize(count.max(nodes), 0.0);
            }
            ("graph", [what @ "edges", count]) | ("terminals", [what @ "terminals", count]) => {
                promised.push((*what == "edges", number(&line, count)? as usize));
            }
            ("graph", ["e", a, b, cost]) => {
                builder.link([node(a)? as u32, node(b)? as u32])?;
                builder.list.weights.push(number(&line, cost)?);
            }
            ("terminals", ["t", name]) => {
                builder.list.prizes[node(name)?] = f64::INFINITY;
                terminals += 1;
            }
            ("terminals", ["tp", name, prize]) => {
                builder.list.prizes[node(name)?] = number(&line, prize)?;
                terminals += 1;
            }
            ("terminals", ["root" | "rootp", name]) => roots.push(node(name)?),
            ("graph" | "terminals" | "nodeweights" | "maximumdegrees", _) => {
                let problem = format!(
                    "cannot use {}. Steiner and prize-collecting problems on undirected edges are read, with lines such as “E 1 2 5”, “T 1” and “TP 1 8”.",
                    quoted(&line.text)
                );
                return Err(Error::on_line(line.number, problem));
            }
            _ => {}
        }
    }
    for (of_edges, count) in promised {
        let (found, what) = if of_edges {
            (builder.list.ends.len(), "edges")
        } else {
            (terminals + roots.len(), "terminals")
        };
        if found < count {
            builder.list.notices.push(format!(
                "The file announces {count} {what} but lists {found}. Check that it is whole."
            ));
        }
    }
    roots
        .into_iter()
        .for_each(|root| builder.list.prizes[root] = f64::INFINITY);
    builder.list.meaning = Some(Meaning::Cost);
    Ok(())
}
