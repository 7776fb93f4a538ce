//! Serves the live view's page, and carries its questions to the daemon's own thread-bound state.

use super::Live;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;
use std::{io, rc::Weak};
use tabwire_engine::Gesture;
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_local;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'";

#[derive(Deserialize)]
pub struct Question {
    pub session: String,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub enum Ask {
    /// With the journal's entries after this number.
    Look {
        after: u64,
    },
    Act {
        gestures: Vec<Gesture>,
    },
    Done,
}

type Questions = mpsc::Sender<(String, Question, oneshot::Sender<Option<Value>>)>;

/// Returns the port.
pub fn start(live: Weak<Live>) -> io::Result<u16> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    let listener = axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |stream| {
        drop(stream.set_nodelay(true))
    });
    let (questions, mut asked): (Questions, _) = mpsc::channel(16);
    let router = Router::new()
        .route("/", get(async || ([(header::CONTENT_SECURITY_POLICY, POLICY)], Html(include_str!("view.html")))))
        .route("/view.js", get(async || ([(header::CONTENT_TYPE, "text/javascript")], include_str!("view.js"))))
        .route("/ask", post(ask));
    spawn_local(axum::serve(listener, router.with_state(questions)).into_future());
    spawn_local(async move {
        while let Some(((token, question, reply), live)) = asked.recv().await.zip(live.upgrade()) {
            spawn_local(async move { reply.send(live.answer(&token, question).await) });
        }
    });
    Ok(port)
}

async fn ask(State(questions): State<Questions>, headers: HeaderMap, Json(question): Json<Question>) -> Response {
    let token = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "))
        .unwrap_or_default();
    let (reply, answer) = oneshot::channel();
    let _ = questions.send((token.into(), question, reply)).await;
    answer.await.ok().flatten().map_or(StatusCode::FORBIDDEN.into_response(), |answer| Json(answer).into_response())
}
