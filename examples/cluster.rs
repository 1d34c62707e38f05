//! Connect Four over several processes.

mod common;

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use attractor::{Cluster, Game};
use clap::Parser;
use common::connect_four::Size;
use common::{Limits, Report, files};

/// Solves Connect Four over several processes. Start each with its --process, or all with --local.
/// timely does not authenticate: name hosts only on a network that you trust.
#[derive(Parser)]
#[command(disable_help_flag = true, args_override_self = true)]
struct Args {
    /// Columns x rows
    #[arg(long, default_value = "4x4")]
    size: Size,
    /// Start N processes on 127.0.0.1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256), conflicts_with_all = ["processes", "hostfile"])]
    local: Option<u16>,
    /// The number of processes [default: the lines of the host file, or 1]
    #[arg(short = 'n', long, value_name = "N")]
    processes: Option<u16>,
    /// The index of this process
    #[arg(short, long, value_name = "INDEX", default_value_t = 0)]
    process: usize,
    /// The worker threads in each process [default: --threads, or 1]
    #[arg(short, long, value_name = "N")]
    workers: Option<usize>,
    /// A file with a host:port for each process [default: 127.0.0.1, from port 2101 up]
    #[arg(short, long, value_name = "FILE")]
    hostfile: Option<PathBuf>,
    /// How --local tells its processes where the others are
    #[arg(long, hide = true, value_delimiter = ',')]
    hosts: Option<Vec<String>>,
    /// How long to wait for a peer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = common::seconds)]
    patience: Duration,
    /// Save this process's parts. Open them with `connect_four --load FOLDER`
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Tell mirrored positions apart
    #[arg(long)]
    no_symmetry: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print help
    #[arg(long, action = clap::ArgAction::Help)]
    help: Option<bool>,
    #[command(flatten)]
    limits: Limits,
}

fn hosts(args: &Args) -> common::Result<Vec<String>> {
    let Some(path) = &args.hostfile else {
        return Ok((0..args.processes.unwrap_or(1))
            .map(|index| format!("127.0.0.1:{}", 2101 + u32::from(index)))
            .collect());
    };
    if let Some(folder) = args.save.as_deref().filter(|folder| folder.is_dir())
        && files::files_at(folder)?.iter().any(|part| files::is_one_file(part, path))
    {
        return Err(format!("--save could overwrite an input, {}", path.display()).into());
    }
    let text = files::read_text(path)?;
    let lines = text
        .split(['\r', '\n'])
        .map(|line| line.split_once('#').map_or(line, |(host, _)| host).trim())
        .filter(|line| !line.is_empty());
    let hosts: Vec<String> =
        lines.take(args.processes.map_or(usize::MAX, usize::from)).map(Into::into).collect();
    if let Some(host) = hosts
        .iter()
        .find(|host| host.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_err()))
    {
        return Err(format!("{}: {host:?} is not of the form host:port", path.display()).into());
    }
    match args.processes {
        Some(wanted) if hosts.len() < wanted.into() => {
            Err(format!("{} names fewer than {wanted} hosts", path.display()).into())
        }
        _ if hosts.is_empty() => Err(format!("{} names no host", path.display()).into()),
        _ => Ok(hosts),
    }
}

/// Runs this program `count` times on free ports. Only the first reports.
fn run_locally(count: u16) -> common::Result {
    let listeners =
        (0..count).map(|_| TcpListener::bind("127.0.0.1:0")).collect::<Result<Vec<_>, _>>()?;
    let hosts = listeners
        .into_iter()
        .map(|it| Ok(it.local_addr()?.to_string()))
        .collect::<common::Result<Vec<_>>>()?;
    let spawn = |index: u16| {
        let output = || if index == 0 { Stdio::inherit() } else { Stdio::null() };
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).args([
            "--process",
            &index.to_string(),
            "--hosts",
            &hosts.join(","),
        ]);
        command.stdout(output()).stderr(output()).spawn()
    };
    let children = (0..count).map(spawn).collect::<Result<Vec<_>, _>>()?;
    let statuses =
        children.into_iter().map(|mut child| child.wait()).collect::<Result<Vec<_>, _>>()?;
    match statuses.iter().filter(|status| !status.success()).count() {
        0 => Ok(()),
        failed => Err(format!("{failed} of {count} processes failed").into()),
    }
}

/// Keeps timely from printing its panics: the library turns those into errors.
fn quieten_timely() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.location().is_none_or(|place| !place.file().contains("timely")) {
            report(panic);
        }
    }));
}

fn run(args: Args) -> common::Result {
    let (game, label) = args.size.game(args.no_symmetry)?;
    let hosts = match (&args.hosts, args.local) {
        (Some(hosts), _) => hosts.clone(),
        (None, Some(count)) => return run_locally(count),
        (None, None) => hosts(&args)?,
    };
    let (processes, workers) = (hosts.len(), args.workers.or(args.limits.threads).unwrap_or(1));
    let mut cluster = Cluster::new(hosts, args.process).workers(workers).patience(args.patience);
    if let Some(folder) = args.save {
        cluster = cluster.save_in(folder);
    }
    let (budget, spinner) = args.limits.budget(false);
    quieten_timely();
    let summary = cluster.solve(&game, &common::file_label(&label, args.no_symmetry), &budget)?;
    spinner.finish_and_clear();

    let mut report = Report {
        lines: vec![format!("{label}; processes: {processes}, workers in each: {workers}")],
        ..Report::default()
    };
    report.set_value(summary.value);
    let wins = summary
        .move_values
        .iter()
        .filter(|(_, value)| value.winner() == Some(game.player(&game.start())));
    report.set_winning(&game, &game.start(), &wins.map(|&(column, _)| column).collect::<Vec<_>>());
    report.set_positions(summary.positions);
    let [stored, sent] = [summary.bytes_stored, summary.bytes_sent]
        .map(|bytes| bytes as f64 / summary.positions as f64);
    report.lines.push(format!("Bytes a position: {stored:.1} stored, {sent:.1} sent"));
    report.print(args.json)
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}
