use crate::assert_has;
use crate::support::{User, site};
use serde_json::json;
use std::fs;

#[test]
fn read_gives_the_main_content_as_markdown() {
    let user = User::on(
        "<nav><a href=/>Home</a></nav><main><h1>Otters</h1><p>They <b>hold</b> <a href=/hands>hands</a>.<span hidden>No</span></p>
         <ul><li>One</ul><pre>a < b\n  c</pre><p id=h></p></main><footer>Legal</footer><script>h.attachShadow({mode: 'open'}).innerHTML = 'Shadow'</script>",
    );
    assert_eq!(
        user.ok(&["read"]),
        format!(
            "# Otters\n\nThey **hold** [hands]({}/hands).\n\n* One\n\n```\na < b\n  c\n```\n\nShadow\n",
            site().url
        )
    );
    assert_has!(user.ok(&["read", "footer"]), "Legal");
    user.open(&format!("<p>{}end", "word ".repeat(5000)));
    let pages = ["1", "2"].map(|number| user.run(&["read", "--page", number]));
    assert_has!(pages[0].err, "page 1 of 2");
    assert_eq!(pages.map(|page| page.out.replace('\n', "")).concat(), user.ok(&["read"]).trim());
}

#[test]
fn a_table_is_read_with_its_merged_cells_and_no_formulas() {
    let user = User::on(
        "<table id=t><tr><th rowspan=2>Name<th colspan=2>Sums<tr><th>A<th>B<tr><td>\"Bo\", jr<td>-3.5<td>=1+1<tr><td><input value=Typed><td hidden>No</table>",
    );
    assert_eq!(
        user.ok(&["read", "--table", "#t"]),
        "Name,Sums,Sums\nName,A,B\n\"\"\"Bo\"\", jr\",-3.5,'=1+1\nTyped,,\n"
    );
    assert_eq!(user.json(&["read", "--table"])["rows"][2], json!(["\"Bo\", jr", "-3.5", "=1+1"]));
}

#[test]
fn a_file_in_a_tab_is_named_and_saved_with_the_logins() {
    let user = User::on("<h1>Receipt</h1><script>document.cookie = 'who=ada; path=/'</script>");
    user.ok(&["pdf", "out/receipt.pdf"]);
    assert!(fs::read(user.home().join("out/receipt.pdf")).unwrap().starts_with(b"%PDF"));
    for (kind, word) in [("application/json", "JSON"), ("image/png", "an image"), ("application/pdf", "a PDF")] {
        assert_has!(
            user.ok(&["nav", &format!("{}/cookies?type={kind}", site().url)]),
            format!("shows {word}"),
            "save PATH"
        );
        assert_eq!(fs::read_to_string(user.json(&["save"])["path"].as_str().unwrap()).unwrap(), "cookies: who=ada");
    }
    assert_has!(user.fails(&["save", "none", "--url", &format!("{}/absent", site().url)]), "404");
    assert!(!user.home().join("none").exists());
}

#[test]
fn refs_are_drawn_on_the_picture_and_not_in_the_page() {
    let frame = site().cross_site_page("<body style=margin:0><button style='width:80px;height:40px'>Pay</button>");
    let user = User::on(&format!(
        "<iframe style='position:absolute;left:300px;top:200px;border:0' src={frame}></iframe>
         <script>onload = () => new MutationObserver(() => log.push(1)).observe(document, {{subtree: true, childList: true, attributes: true}})</script>"
    ));
    user.ok(&["screenshot", "refs.png", "--refs"]);
    let picture = image::open(user.home().join("refs.png")).unwrap().into_rgb8();
    assert_eq!([(340, 239), (600, 600)].map(|(x, y)| picture.get_pixel(x, y).0), [[200, 20, 90], [255; 3]]);
    assert_eq!(user.js("log"), json!([]));
}
