//! Writes the studio's TypeScript types from the list of operations.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{ApiError, Event, declare_operations};

const HEADER: &str = "// Generated from the crate waymark-api. Rewrite it with `UPDATE_BINDINGS=1 cargo test bindings`.\n";

pub struct Bindings {
    config: Config,
    declarations: BTreeMap<String, String>,
    operations: String,
}

impl Bindings {
    pub fn operation<P: TS + 'static, A: TS + 'static>(&mut self, name: &str) {
        self.visit::<P>();
        self.visit::<A>();
        let (params, answer) = (P::name(&self.config), A::name(&self.config));
        self.operations += &format!("  {name}: {{ params: {params}; answer: {answer} }};\n");
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only types of our own have a path; `Vec` and the like just lead to them.
        if T::output_path().is_some() {
            let declaration = format!(
                "{}export {}\n",
                T::docs().unwrap_or_default(),
                T::decl(&self.config)
            );
            if let Some(earlier) = self
                .declarations
                .insert(T::ident(&self.config), declaration.clone())
            {
                assert_eq!(earlier, declaration, "two types have one name");
                return;
            }
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

fn generate() -> String {
    let config = Config::new().with_large_int("number");
    let mut bindings = Bindings {
        config,
        declarations: BTreeMap::new(),
        operations: String::new(),
    };
    declare_operations(&mut bindings);
    bindings.visit::<Event>();
    bindings.visit::<ApiError>();
    let types = bindings
        .declarations
        .into_values()
        .collect::<Vec<_>>()
        .join("\n");
    let text = format!(
        "{HEADER}\n{types}\nexport interface Operations {{\n{}}}\n",
        bindings.operations
    );
    text.lines()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}

#[test]
fn the_committed_file_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/backend/bindings.ts");
    let current = generate();
    assert!(!current.contains("bigint"));
    if std::env::var_os("UPDATE_BINDINGS").is_some_and(|value| value == "1") {
        std::fs::write(&path, &current).unwrap();
    }
    let committed = std::fs::read_to_string(&path)
        .unwrap_or_default()
        .replace("\r\n", "\n");
    assert!(
        committed == current,
        "bindings.ts is stale: run `UPDATE_BINDINGS=1 cargo test bindings`"
    );
}
