use can_i_win::Table;

use crate::support::{Sandbox, fixture, in_repository, losses};

#[test]
fn the_default_sweep_writes_the_committed_table_and_its_plots() {
    let sandbox = Sandbox::new();
    let run = sandbox.run("sweep");
    assert_eq!(run.err, "");
    assert!(run.ok().starts_with("6020 cells: 1222 wins, 338 losses, 4460 draws"));
    let files = sandbox.files("output");
    assert!(files["grid.csv"] == std::fs::read(in_repository("output/grid.csv")).unwrap());
    let committed = Table::open(in_repository("output/grid.parquet")).unwrap();
    assert!(Table::open(sandbox.path("output/grid.parquet")).unwrap() == committed);
    for plot in ["outcome", "advantage", "plies", "random_win"] {
        assert!(files[&format!("{plot}.png")].starts_with(b"\x89PNG"));
        assert!(sandbox.read(&format!("output/{plot}.svg")).contains("Target out of reach"));
    }
    assert_eq!(files.len(), 10);
}

#[test]
fn every_column_matches_an_independent_solver() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 12 --max-t 80 --measures outcome,plies,grundy --no-plots").ok();
    assert_eq!(sandbox.read("output/grid.csv"), fixture("grid-m12.csv"));
}

#[test]
fn the_losses_up_to_28_match_an_independent_solver() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 28 --measures outcome --format csv --no-plots").ok();
    let table = Table::open(sandbox.path("output/grid.csv")).unwrap();
    assert_eq!(losses(&table, 28), Vec::from_iter(fixture("losses-m28.txt").lines()));
    assert_eq!(table.rows().len(), 28 * 407);
}

#[test]
fn threads_and_memory_do_not_change_a_byte() {
    let sandbox = Sandbox::new();
    let (ample, tight) = ("sweep --max-m 25 --format csv --no-plots", "--memory 32M --threads 2");
    let memory = |options: &str| {
        let plan = sandbox.run(&format!("{ample} {options} --dry-run")).ok();
        plan.lines()
            .find(|line| line.starts_with("Memory"))
            .unwrap()
            .split(',')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_ne!(memory("--threads 2"), memory(tight));
    sandbox.run(&format!("{ample} --threads 1 --out a")).ok();
    sandbox.run(&format!("{ample} {tight} --out b")).ok();
    assert!(sandbox.files("a") == sandbox.files("b"));
}

#[test]
fn a_small_max_t_gives_the_same_rows_and_reaches_far_larger_pools() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep --max-m 48 --max-t 70 --no-plots").ok();
    let short = Table::open(sandbox.path("output/grid.csv")).unwrap();
    let full = Table::open(in_repository("output/grid.csv")).unwrap();
    assert!(
        short
            .rows()
            .iter()
            .filter(|row| row.m <= 20)
            .all(|row| full.get(row.m, row.t) == Some(row))
    );
    assert_eq!(short.get(48, 49).unwrap().outcome, can_i_win::Outcome::Loss);
}

#[test]
fn games_that_the_walk_cannot_take_are_searched() {
    let sandbox = Sandbox::new();
    // Grundy values send every M past 31 to the search, and plies alone only those past 64.
    let sweep = "sweep --max-m 67 --max-t 50 --no-plots --format csv";
    sandbox.run(&format!("{sweep} --measures plies,grundy --out searched")).ok();
    sandbox.run(&format!("{sweep} --out walked")).ok();
    let [searched, walked] =
        ["searched", "walked"].map(|it| sandbox.read(&format!("{it}/grid.csv")));
    assert_eq!(searched.lines().count(), 1 + 67 * 51);
    assert!(searched.lines().zip(walked.lines()).all(|(more, less)| more.starts_with(less)));
    let report = sandbox.run("verify searched/grid.csv").ok();
    assert!(report.contains("searched") && report.contains("random_win of every row"), "{report}");
}

#[test]
fn a_hopeless_sweep_names_a_target_that_would_do() {
    let (sandbox, sweep) = (Sandbox::new(), "sweep --max-m 100 --memory 200M --dry-run");
    let refusal = sandbox.run(sweep).err;
    let max_t = refusal.split("--max-t ").nth(1).unwrap().split([',', '\n']).next().unwrap();
    sandbox.run(&format!("{sweep} --max-t {max_t}")).ok();
    let more = max_t.parse::<u32>().unwrap() + 1;
    sandbox.run(&format!("{sweep} --max-t {more}")).refused_with(&["cannot solve"]);
}

#[test]
fn bad_options_are_refused_by_name_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("--max-m 0", ["--max-m", "1 to 1000"]),
        ("--max-m -3", ["--max-m", "1 to 1000"]),
        ("--max-m 99999999999999999999", ["--max-m", "1 to 1000"]),
        ("--max-t 4000000000", ["--max-t", "100000"]),
        ("--format xlsx", ["--format", "csv, parquet"]),
        ("--measures luck", ["--measures", "grundy"]),
        ("--threads 0", ["--threads", "1 to"]),
        ("--memory lots", ["--memory", "512M"]),
        ("--shard 0/4", ["--shard", "from 1"]),
        ("--max-m 64", ["needs", "--max-m"]),
        ("--max-m 32 --memory 200M", ["MiB of memory", "fits with --measures outcome"]),
        ("--max-m 32 --measures outcome --memory 60M", ["MiB of memory", "higher --memory"]),
        ("--max-m 32 --measures grundy --memory 60M", ["too long for a search", "--max-t"]),
    ] {
        sandbox.run(&format!("sweep {options}")).refused_with(&words);
    }
    assert!(sandbox.files("").is_empty());
}

#[test]
fn an_unwritable_folder_is_found_before_the_solving() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    sandbox.write("taken/grid.csv/inside", "");
    sandbox.run("sweep --max-m 30 --out file/below").refused_with(&["--out", "file/below"]);
    sandbox.run("sweep --max-m 30 --out taken").refused_with(&["grid.csv"]);
}

#[test]
fn a_dry_run_prints_the_plan_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let plan = sandbox.run("sweep --max-m 36 --measures outcome --memory 2.5GiB --dry-run").ok();
    assert!(["Memory:", "Pieces:  666", "Time:"].iter().all(|word| plan.contains(word)), "{plan}");
    assert!(sandbox.files("").is_empty());
}

#[test]
fn a_scheduler_gets_the_plan_as_json_and_a_quiet_run() {
    let sandbox = Sandbox::new();
    let plan = sandbox.run("sweep --max-m 30 --measures outcome --dry-run --json").json();
    assert_eq!(plan["cells"], 30 * 466);
    assert!(plan["memory_bytes"].as_u64() > Some(20 << 20) && plan["seconds"].as_f64() > Some(0.1));
    sandbox.run("sweep --max-m 9").ok();
    let run = sandbox.run("sweep --max-m 8 --quiet");
    assert_eq!((run.err.clone(), run.ok()), (String::new(), String::new()));
    sandbox.run("sweep --max-m 64 --quiet").refused_with(&["memory"]);
}

#[test]
fn completions_come_from_the_binary() {
    assert!(Sandbox::new().run("completions bash").ok().contains("--max-m"));
}

#[test]
fn a_sweep_names_a_built_in_table_only_if_that_has_every_cell() {
    let sandbox = Sandbox::new();
    for (options, table) in [
        ("--max-m 40 --measures outcome", Some("@frontier")),
        ("--max-m 41 --measures outcome", None),
        ("--max-m 36", Some("@frontier")),
        ("--max-m 37", None),
        ("--max-m 31 --measures grundy", Some("@frontier")),
        ("--max-m 32 --max-t 40 --measures grundy", None),
        ("--max-m 9 --max-t 821", None),
        ("--max-m 9 --rule exact", None),
        ("--max-m 150 --max-t 100 --measures outcome", Some("@wide")),
        ("--max-m 150 --max-t 100", None),
    ] {
        let plan = sandbox.run(&format!("sweep {options} --memory 1TiB --dry-run --json")).json();
        assert_eq!(plan["built_in"].as_str(), table, "{options}");
    }
    let sweep = "sweep --max-m 40 --measures outcome --memory";
    assert!(sandbox.run(&format!("{sweep} 1TiB --dry-run")).ok().contains("export @frontier"));
    sandbox.run(&format!("{sweep} 1GiB")).refused_with(&["memory", "export @frontier"]);
}
