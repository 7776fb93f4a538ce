use crate::Format;
use crate::prelude::*;
use tabwire_engine::Notice;

/// Print the page's main content as Markdown with links, or a table as CSV
#[derive(Args)]
pub struct Read {
    /// Only this part, menus and all
    #[arg(value_name = "TARGET")]
    target: Option<Target>,
    /// As a table. A merged cell is repeated, and one that a spreadsheet would run begins with '
    #[arg(long)]
    table: bool,
    /// One page of 16,000 characters. Over MCP, the first by default
    #[arg(long, value_name = "N")]
    page: Option<usize>,
}

/// A spreadsheet would take it for a formula.
fn is_formula(cell: &str) -> bool {
    let is_number =
        cell.trim_start_matches(['+', '-']).chars().all(|char| char.is_ascii_digit() || ".,%".contains(char));
    cell.starts_with(['=', '@', '\t', '\r']) || cell.starts_with(['+', '-']) && !is_number
}

fn csv_record(row: &[String]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let _ =
        writer.write_record(row.iter().map(|cell| if is_formula(cell) { format!("'{cell}") } else { cell.clone() }));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn markdown(html: &str) -> Result<String> {
    let options = htmd::options::Options { ul_bullet_spacing: 1, ol_number_spacing: 1, ..Default::default() };
    htmd::HtmlToMarkdown::builder()
        .options(options)
        .build()
        .convert(html)
        .map_err(|error| Error::new(Code::Protocol, error.to_string()))
}

impl Command for Read {
    const EXAMPLE: &str = "read --table '#prices'";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let (page, is_json) = (call.page().await?, call.format == Format::Json);
        let lines: Vec<String> = if self.table {
            let rows = page.table(self.target.as_ref()).await?;
            if is_json {
                return Ok(Reply::default().with(json!({"rows": rows})));
            }
            rows.iter().map(|row| csv_record(row)).collect()
        } else {
            let text = markdown(&page.readable_html(self.target.as_ref()).await?)?;
            if is_json {
                return Ok(Reply::default().with(json!({"markdown": text})));
            }
            text.split_inclusive(['\n', ' ']).fold(Vec::new(), |mut lines: Vec<String>, word| {
                match lines.last_mut().filter(|line| !line.ends_with('\n') && line.len() < 4000) {
                    Some(line) => line.push_str(word),
                    None => lines.push(word.into()),
                }
                lines
            })
        };
        let Some(number) = self.page.or((call.format == Format::Tool).then_some(1)) else {
            return Ok(Reply::data(lines.concat()));
        };
        let (text, more) = call.paged(&lines, number)?;
        let mut reply = Reply::data(text);
        reply.notices.extend(more.map(|text| Notice { text, hint: None, urgent: true }));
        Ok(reply)
    }
}
