//! Carries a connection's messages over Chrome's pipe or its WebSocket.

use crate::{Connection, Error};
use futures_util::{SinkExt, StreamExt};
use std::{rc::Rc, time::Duration};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::task::{spawn_blocking, spawn_local};
use tokio_tungstenite::tungstenite::{Message, protocol::WebSocketConfig};
use url::Url;

const READ_BUFFER: usize = 256 << 10;
const CONNECT_LIMIT: Duration = Duration::from_secs(10);

impl Connection {
    /// Speaks to a Chrome started with `--remote-debugging-pipe`: each message ends in a NUL.
    pub fn over_pipe(
        reader: impl AsyncRead + Unpin + 'static,
        mut writer: impl AsyncWrite + Unpin + 'static,
    ) -> Rc<Self> {
        let (connection, mut outgoing) = Self::new();
        spawn_local(async move {
            let mut batch = Vec::new();
            while outgoing.recv_many(&mut batch, usize::MAX).await > 0 {
                let bytes: String = batch.drain(..).map(|message| message + "\0").collect();
                if writer.write_all(bytes.as_bytes()).await.is_err() {
                    break;
                }
            }
        });
        let receiver = connection.clone();
        spawn_local(async move {
            let mut messages = BufReader::with_capacity(READ_BUFFER, reader).split(0);
            while let Ok(Some(message)) = messages.next_segment().await {
                receiver.receive(&message);
            }
            receiver.close();
        });
        connection
    }

    /// Connects to a browser's `ws://` endpoint, or to the one that its `http://` address names.
    pub async fn over_websocket(address: &Url) -> Result<Rc<Self>, Error> {
        let unreachable = |error: &dyn std::fmt::Display| Error::Unreachable(error.to_string());
        let address = address.clone();
        let endpoint = spawn_blocking(move || discover(address)).await.map_err(|error| unreachable(&error))?;
        let endpoint = endpoint.map_err(|error| unreachable(&error))?;
        let config = WebSocketConfig::default().max_frame_size(None).max_message_size(None);
        let connecting = tokio_tungstenite::connect_async_with_config(endpoint, Some(config), true);
        let connected = tokio::time::timeout(CONNECT_LIMIT, connecting).await.map_err(|error| unreachable(&error))?;
        let (mut sink, mut stream) = connected.map_err(|error| unreachable(&error))?.0.split();
        let (connection, mut outgoing) = Self::new();
        spawn_local(async move {
            while let Some(message) = outgoing.recv().await {
                if sink.send(Message::text(message)).await.is_err() {
                    break;
                }
            }
            let _ = sink.close().await;
        });
        let receiver = connection.clone();
        spawn_local(async move {
            while let Some(Ok(message)) = stream.next().await {
                receiver.receive(&message.into_data());
            }
            receiver.close();
        });
        Ok(connection)
    }
}

fn discover(mut address: Url) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
    if address.scheme() != "http" {
        return Ok(address.into());
    }
    address.set_path(&format!("{}/json/version", address.path().trim_end_matches('/')));
    let request = ureq::get(address.as_str()).config().timeout_global(Some(CONNECT_LIMIT)).proxy(None).build();
    let version: serde_json::Value = serde_json::from_str(&request.call()?.body_mut().read_to_string()?)?;
    Ok(version["webSocketDebuggerUrl"].as_str().ok_or("it is not a DevTools endpoint")?.into())
}
