//! A Ballista scheduler and two executors, on loopback.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ballista::prelude::{SessionConfigExt, SessionContextExt};
use ballista_core::utils::default_session_builder;
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};
use ballista_scheduler::cluster::BallistaCluster;
use ballista_scheduler::config::SchedulerConfig;
use ballista_scheduler::scheduler_process::{create_scheduler, start_grpc_service_with_listener};
use datafusion::arrow::util::pretty::pretty_format_batches;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{SessionConfig, SessionContext};
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};
use tokio::net::TcpListener;
use wgsort_datafusion::GpuSort;

use crate::harness::{Pair, assert_has, eager, run};

const HOST: &str = "127.0.0.1";

async fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind((HOST, 0)).await.unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

/// Returns the scheduler's port, once both executors have registered.
async fn start_cluster(folder: &Path) -> u16 {
    // The scheduler has no GPU, and only plans.
    let (planner, (listener, scheduler_port)) = (GpuSort::new().min_rows(0), listen().await);
    let config = Arc::new(SchedulerConfig {
        external_host: HOST.into(),
        bind_port: scheduler_port,
        override_physical_codec: Some(planner.codec()),
        override_session_builder: Some(Arc::new(move |config| {
            Ok(planner.for_ballista(default_session_builder(config)?))
        })),
        ..Default::default()
    });
    let cluster = BallistaCluster::new_from_config(&config).await.unwrap();
    let scheduler = create_scheduler::<LogicalPlanNode, PhysicalPlanNode>(cluster.clone(), config).await;
    tokio::spawn(start_grpc_service_with_listener(listener, scheduler.unwrap()));

    for name in ["first", "second"] {
        let ((_, port), (_, grpc_port)) = (listen().await, listen().await);
        tokio::spawn(start_executor_process(Arc::new(ExecutorProcessConfig {
            external_host: Some(HOST.into()),
            port,
            grpc_port,
            scheduler_host: HOST.into(),
            scheduler_port,
            vcores: 2,
            work_dir: Some(folder.join(name).display().to_string()),
            override_physical_codec: Some(eager().codec()),
            ..Default::default()
        })));
    }
    while cluster.cluster_state().registered_executor_metadata().await.len() < 2 {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    scheduler_port
}

async fn sort_on_a_cluster(folder: &Path) {
    let (pair, files) = (Pair::new(1), format!("{}/table/", folder.display()));
    for part in 0..4 {
        let rows = format!("SELECT id, few, i64, utf8 FROM t WHERE id % 4 = {part}");
        run(&pair.theirs, &format!("COPY ({rows}) TO '{files}{part}.parquet'")).await;
    }
    let url = format!("df://{HOST}:{}", start_cluster(folder).await);
    let config = SessionConfig::new_with_ballista().with_target_partitions(4);
    let alone = SessionContext::new_with_config(config.clone());
    let state = SessionStateBuilder::new().with_default_features().with_config(config).build();
    let client = SessionContext::remote_with_state(&url, state).await.unwrap();
    for context in [&client, &alone] {
        context.register_parquet("files", &files, Default::default()).await.unwrap();
    }

    for sql in [
        "SELECT * FROM files ORDER BY utf8 DESC, id",
        "SELECT id, i64 FROM files ORDER BY few * few, id LIMIT 900",
    ] {
        assert!(run(&client, sql).await.0 == run(&alone, sql).await.0, "{sql} differs from DataFusion's");
        // These are the stages as they ran, with the counters that the executors sent.
        let (stages, _) = run(&client, &format!("EXPLAIN ANALYZE {sql}")).await;
        let stages = pretty_format_batches(&[stages]).unwrap().to_string();
        println!("{stages}");
        assert_has(&stages, "GpuSortExec");
        assert_has(&stages, "gpu_sorts=4");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_executors_sort_on_their_gpus() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cluster");
    _ = std::fs::remove_dir_all(&folder);
    // Ballista retries without end where it cannot connect.
    tokio::time::timeout(Duration::from_secs(600), sort_on_a_cluster(&folder))
        .await
        .expect("the cluster hangs");
}
