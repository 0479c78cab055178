use super::{Project, SHOP};
use crate::support::Stage;

#[tokio::test]
async fn a_file_is_learned_and_healed_only_with_update() {
    let (written_for, stage, project) = (
        Stage::showing("").await,
        Stage::showing(SHOP).await,
        Project::new(),
    );
    let steps = format!(
        "with item tea\n# Mine\ngo {}?x\nFILL “Item” “{{{{item}}}}”\nclick \"Add to basket\"",
        written_for.url()
    );
    project.write("a.route", &written_for, "", &steps);
    let (written, test) = (
        project.read("a.route"),
        format!("test --base-url {}", stage.url()),
    );
    project
        .run(&test)
        .await
        .is(0, &["1 passed", "--update has yet to learn"]);
    assert_eq!(project.read("a.route"), written);

    project
        .run(&format!("{test} --update --input item=jam"))
        .await
        .is(0, &["1 passed", "1 file updated"]);
    let learned = project.read("a.route");
    assert!(
        written.lines().all(|line| learned.contains(line)) && !learned.contains(&stage.url()),
        "{learned}"
    );
    assert!(
        learned.contains("then message \"Item added\"") && learned.contains("by css \"#add\""),
        "{learned}"
    );
    project
        .run(&format!("{test} --update --strict"))
        .await
        .is(0, &["1 passed"]);
    assert_eq!(
        (project.read("a.route"), stage.take_effects()),
        (
            learned.clone(),
            ["tea", "jam", "tea"].map(String::from).into()
        )
    );

    stage.set("/", SHOP.replace("Add to basket", "Add to cart"));
    project.run(&test).await.is(
        0,
        &[
            "healed a.route",
            "-click \"Add to basket\"",
            "+click button \"Add to cart\"",
            "ok: 1 healed",
        ],
    );
    project
        .run(&format!("{test} --strict"))
        .await
        .is(1, &["not ok: 1 healed"]);
    assert_eq!(project.read("a.route"), learned);
    std::fs::write(project.path("b.route"), format!("{learned}policy ask\n")).unwrap();
    project
        .run(&format!("{test} --update b.route"))
        .await
        .is(1, &["failed b.route", "proposed: "]);
    assert_eq!(project.read("b.route"), format!("{learned}policy ask\n"));
    std::fs::remove_file(project.path("b.route")).unwrap();
    project
        .run(&format!("{test} --update"))
        .await
        .is(0, &["1 healed", "1 file updated"]);
    project
        .run(&format!("{test} --strict"))
        .await
        .is(0, &["ok: 1 passed"]);
}

#[tokio::test]
async fn loops_conditions_and_called_files_are_learned() {
    let list = "<h1>Stock</h1><table><tr><th>Name<th>Left<tr><td>tea<td>0<tr><td>jam<td>3<tr><td>oil<td>0</table>";
    let (stage, project) = (Stage::showing(SHOP).await, Project::new());
    stage.set("/stock", list);
    project.write(
        "order.route",
        &stage,
        "",
        "fill \"Item\" \"{{item}}\"\nclick \"Add to basket\"",
    );
    let steps = "input what choice \"nuts\" \"rice\" default \"rice\"
        each row in table as sold where \"Left\" is \"0\"
          read \"{{sold}}\" as name
        end
        if heading \"Stock\"
          call order with item \"{{what}}\"
        end";
    project.write("restock.route", &stage, "stock", steps);
    project
        .run("test restock.route --update")
        .await
        .is(0, &["1 passed"]);
    assert!(
        project
            .read("restock.route")
            .contains("list columns=[\"Name\", \"Left\"]")
    );
    assert!(
        project
            .read("order.route")
            .contains("then message \"Item added\"")
    );
    project
        .run("test restock.route --strict --input what=nuts")
        .await
        .is(0, &["ok: 1 passed"]);
    let sold = &project.results("waymark-results")["tests"][0]["values"]["sold"];
    assert_eq!(
        (&sold[0]["name"], &sold[1]["name"]),
        (&"tea".into(), &"oil".into())
    );
    assert_eq!(stage.take_effects(), ["rice", "nuts"]);

    stage.set("/", SHOP.replace("Item added", "Error: out of stock"));
    project.run("test restock.route").await.is(
        1,
        &[
            "call order with item \"{{what}}\": its step 2, click",
            "out of stock",
        ],
    );
}
