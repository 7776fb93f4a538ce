//! Streamable HTTP on loopback, behind a bearer token and checks of Origin and Host.

use super::server::Server;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use std::sync::Arc;
use subtle::ConstantTimeEq;
use tabwire_engine::{Code, Error, Result};

const TOKEN_VARIABLE: &str = "TABWIRE_MCP_TOKEN";

pub async fn serve(server: Server, port: u16) -> Result<()> {
    let failed = |error| {
        Error::new(Code::Conflict, format!("cannot listen on port {port}: {error}")).hint("choose another --port")
    };
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port)).await.map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let given =
        std::env::var(TOKEN_VARIABLE).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
    let token = given.clone().unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
    eprintln!("Serving MCP at http://127.0.0.1:{port}/mcp");
    eprintln!("Authorization: Bearer {}", if given.is_some() { format!("${TOKEN_VARIABLE}") } else { token.clone() });

    let origins = ["127.0.0.1", "localhost"].map(|host| format!("http://{host}:{port}"));
    let config = StreamableHttpServerConfig::default().with_allowed_origins(origins).enforce_origin_validation();
    let sessions = server.sessions.clone();
    let service =
        StreamableHttpService::new(move || Ok(server.clone()), Arc::new(LocalSessionManager::default()), config);
    let router = axum::Router::new()
        .nest_service("/mcp", service)
        .layer(middleware::from_fn_with_state(Arc::<str>::from(token), authorize));
    tokio::spawn(async move { sessions.expire().await });
    let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    axum::serve(listener, router).await.map_err(failed)
}

async fn authorize(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    let credentials =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let is_ours = |(scheme, offered): (&str, &str)| {
        scheme.eq_ignore_ascii_case("bearer") && offered.trim().as_bytes().ct_eq(token.as_bytes()).into()
    };
    if credentials.is_some_and(is_ours) {
        next.run(request).await
    } else {
        (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], "A bearer token is needed.\n")
            .into_response()
    }
}
