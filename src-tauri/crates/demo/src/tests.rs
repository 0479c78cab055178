use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use waymark_api::DemoDesign;

use crate::{Site, host, story};

async fn request(site: &Site, line: &str, header: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(host(site.port())).await.unwrap();
    let request = format!(
        "{line} HTTP/1.0\r\n{header}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

async fn signed_in(design: DemoDesign, path: &str) -> String {
    let site = Site::start(0).await.unwrap();
    site.set_design(design);
    request(
        &site,
        &format!("GET {path}"),
        "Cookie: other=1; larkfield=signed-in",
        "",
    )
    .await
}

#[tokio::test]
async fn only_the_right_password_gets_in() {
    let site = Site::start(0).await.unwrap();
    let form = "Content-Type: application/x-www-form-urlencoded";
    assert!(
        request(&site, "GET /invoices", "Cookie: other=1", "")
            .await
            .contains("location: /sign-in")
    );
    let refused = request(&site, "POST /sign-in", form, "login=demo&password=guess").await;
    assert!(refused.contains("password is wrong") && !refused.contains("set-cookie"));
    let accepted = request(
        &site,
        "POST /sign-in",
        form,
        &format!("login=demo&password={}", story::PASSWORD),
    )
    .await;
    assert!(
        accepted.contains("set-cookie: larkfield=signed-in")
            && accepted.contains("location: /overview")
    );
}

#[tokio::test]
async fn the_balance_comes_apart_from_its_page_and_is_the_open_invoice() {
    assert!(
        !signed_in(DemoDesign::Original, "/overview")
            .await
            .contains(story::BALANCE)
    );
    assert!(
        signed_in(DemoDesign::Original, "/api/balance")
            .await
            .ends_with(&story::amount("2026-12").unwrap())
    );
}

#[tokio::test]
async fn an_invoice_is_a_pdf_whose_index_is_right() {
    let response = signed_in(DemoDesign::Original, "/files/invoice-2026-11.pdf").await;
    let (headers, pdf) = response.split_once("\r\n\r\n").unwrap();
    assert!(headers.contains("attachment") && pdf.starts_with("%PDF-") && pdf.contains("128.40"));
    let index: usize = pdf.lines().nth_back(1).unwrap().parse().unwrap();
    for (entry, number) in pdf[index..].lines().skip(3).zip(1..=6) {
        assert!(
            pdf[entry[..10].parse::<usize>().unwrap()..].starts_with(&format!("{number} 0 obj"))
        );
    }
}

#[tokio::test]
async fn each_design_changes_what_it_says() {
    let original = signed_in(DemoDesign::Original, "/overview").await;
    assert!(
        original.contains(r#"id="balance""#)
            && original.contains(">Invoices<")
            && !original.contains("dialog")
    );
    let restyled = signed_in(DemoDesign::Restyled, "/overview").await;
    assert!(
        !restyled.contains(r#"id="balance""#)
            && restyled.contains("Your invoices")
            && restyled.contains("Reject all")
    );
    let reworked = signed_in(DemoDesign::Reworked, "/overview").await;
    assert!(!reworked.to_lowercase().contains("invoices") && reworked.contains("Document archive"));
    assert!(
        signed_in(DemoDesign::Original, "/invoices/past")
            .await
            .contains(story::MONTH)
    );
    assert!(
        !signed_in(DemoDesign::RowGone, "/invoices/past")
            .await
            .contains(story::MONTH)
    );
    assert!(
        signed_in(DemoDesign::RowGone, "/files/invoice-2026-11.pdf")
            .await
            .contains("404")
    );
}

#[test]
fn the_story_is_written_in_the_step_language() {
    let lines = |text: &str| waymark_route::syntax::parse_lines(text).unwrap().len();
    assert_eq!((lines(&story::steps()), lines(story::REPAIR)), (8, 1));
}
