//! One frame's document, and calls to the agent that runs in its isolated world.

use crate::view::Key;
use crate::view::escape::prose;
use crate::{Code, Error, Result};
use futures_util::future::join_all;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use tabwire_cdp::Link;
use tabwire_cdp::calls::*;
use tabwire_cdp::types::{EventListener, RemoteObject};

const AGENT: &str = include_str!(concat!(env!("OUT_DIR"), "/agent.js"));
/// Handles that are needed only for the moment.
pub const SCRATCH: &str = "scratch";
const POINTER_EVENTS: [&str; 8] =
    ["click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup", "dragstart"];

pub struct Document {
    pub serial: u32,
    pub link: Link,
    /// The document that holds this one's frame, and the frame's element there.
    pub parent: Option<Element>,
    /// The DOM's version at the last walk.
    pub walked: Cell<Option<u64>>,
    pub(crate) ahead: Cell<Option<crate::see::look::Ahead>>,
    context: i64,
    agent: String,
    /// The document, in the page's own world. Asking for listeners from any other world mixes the
    /// worlds' objects up, and crashes the renderer.
    node: String,
    /// The nodes with listeners that the agent has been told of.
    listening: RefCell<FxHashSet<i64>>,
    frame_ids: RefCell<FxHashMap<u32, String>>,
}

#[derive(Clone)]
pub struct Element {
    pub document: Rc<Document>,
    pub id: u32,
}

impl Element {
    pub fn key(&self) -> Key {
        Key { doc: self.document.serial, id: self.id }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer<T> {
    Value(T),
    Refusal { code: Code, message: String },
}

fn returned(called: Called) -> Result<RemoteObject> {
    match called.exception_details {
        Some(thrown) => Err(Error::new(
            Code::Protocol,
            format!("tabwire's script failed in the page: {}", prose(&thrown.summary())),
        )),
        None => Ok(called.result),
    }
}

fn handle(object: RemoteObject) -> Result<String> {
    object.object_id.ok_or_else(Error::navigated)
}

impl Document {
    pub async fn enter(link: Link, frame_id: &str, parent: Option<Element>) -> Result<Self> {
        static SERIALS: AtomicU32 = AtomicU32::new(1);
        let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
        // Frames that shared a world would also share the objects that stand for their nodes.
        let world_name = parent.as_ref().map_or("tabwire".into(), |_| format!("tabwire {frame_id}"));
        let world = link.call(CreateIsolatedWorld { frame_id: frame_id.into(), world_name });
        let evaluate = |script: &str, context_id| {
            link.call(Evaluate { expression: script.into(), context_id, ..Default::default() })
        };
        let main_node = parent.is_none().then(|| evaluate("document", None));
        let context = world.await?.execution_context_id;
        let agent = evaluate(AGENT, Some(context));
        let node = match main_node {
            Some(node) => node.await?.result,
            None => {
                let object_id = handle(evaluate("document", Some(context)).await?.result)?;
                let backend_node_id = link
                    .call(DescribeNode { object_id: Some(object_id), backend_node_id: None })
                    .await?
                    .node
                    .backend_node_id;
                link.call(ResolveNode { backend_node_id, object_group: "", execution_context_id: None }).await?.object
            }
        };
        let Evaluated { result, exception_details } = agent.await?;
        Ok(Self {
            serial,
            agent: handle(returned(Called { result, exception_details })?)?,
            node: handle(node)?,
            link,
            parent,
            walked: Cell::new(None),
            ahead: Cell::new(None),
            context,
            listening: RefCell::default(),
            frame_ids: RefCell::default(),
        })
    }

    fn method(&self, name: &str, arguments: Vec<Value>) -> CallFunctionOn {
        let function_declaration = format!("function(...a){{return this.{name}(...a)}}");
        CallFunctionOn {
            object_id: self.agent.clone(),
            function_declaration,
            arguments,
            object_group: Some(SCRATCH),
            ..Default::default()
        }
    }

    /// Calls one of the operations of `page/agent.js`. `args` is an array. The call is sent at once.
    pub fn ask<T: DeserializeOwned>(&self, operation: &str, args: Value) -> impl Future<Output = Result<T>> + use<T> {
        let call = self.method("run", vec![json!({"value": operation}), json!({"value": args})]);
        let reply = self.link.call(CallFunctionOn { return_by_value: true, await_promise: true, ..call });
        async move {
            match serde_json::from_value(returned(reply.await?)?.value).map_err(tabwire_cdp::Error::from)? {
                Answer::Value(value) => Ok(value),
                Answer::Refusal { code, message } => Err(Error::new(code, prose(&message))),
            }
        }
    }

    /// Chrome's own number for an element, and the id of its frame if it has one.
    pub async fn describe(&self, id: u32) -> Result<tabwire_cdp::types::Node> {
        let object = self.link.call(self.method("element", vec![json!({"value": id})])).await?;
        let gone = |_| Error::new(Code::StaleRef, "the element has left the page");
        let described = self
            .link
            .call(DescribeNode { object_id: Some(handle(returned(object).map_err(gone)?)?), backend_node_id: None });
        self.link.send(ReleaseObjectGroup { object_group: SCRATCH });
        Ok(described.await?.node)
    }

    pub async fn frame_id(&self, owner: u32) -> Result<Option<String>> {
        if let Some(known) = self.frame_ids.borrow().get(&owner) {
            return Ok(Some(known.clone()));
        }
        let id = self.describe(owner).await?.frame_id;
        self.frame_ids.borrow_mut().extend(id.clone().map(|id| (owner, id)));
        Ok(id)
    }

    /// An element that was moved gets a new frame.
    pub fn forget_frame(&self, owner: u32) {
        self.frame_ids.borrow_mut().remove(&owner);
    }

    /// Asks for the listeners now, so that the question can go ahead of a walk.
    pub fn listeners(&self) -> impl Future<Output = Result<Listeners, tabwire_cdp::Error>> + use<> {
        self.link.call(GetEventListeners { object_id: self.node.clone(), depth: -1, pierce: true })
    }

    /// Tells the agent of pointer listeners that it does not know. Returns whether there were any.
    pub async fn learn_listeners(&self, listeners: Vec<EventListener>) -> Result<bool> {
        let pointer = listeners.into_iter().filter(|listener| POINTER_EVENTS.contains(&&*listener.r#type));
        let now: FxHashSet<i64> = pointer.map(|listener| listener.backend_node_id).collect();
        let new: Vec<i64> = now.difference(&self.listening.borrow()).copied().collect();
        let learnt = self.adopt(new).await?;
        self.listening.replace(now);
        Ok(learnt)
    }

    /// Asks Chrome which of the agent's suspects have closed shadow roots. Returns whether any had.
    pub async fn learn_closed_roots(&self) -> Result<bool> {
        let deep =
            json!({"serialization": "deep", "additionalParameters": {"includeShadowTree": "all", "maxNodeDepth": 0}});
        let call = CallFunctionOn { serialization_options: Some(deep), ..self.method("takeSuspects", Vec::new()) };
        let hosts = self.link.call(call);
        self.link.send(ReleaseObjectGroup { object_group: SCRATCH });
        let hosts = returned(hosts.await?)?.deep_serialized_value;
        let roots = hosts["value"].as_array().into_iter().flatten().map(|host| &host["value"]["shadowRoot"]["value"]);
        let closed = roots.filter(|root| root["mode"] == "closed").filter_map(|root| root["backendNodeId"].as_i64());
        // Chrome's own roots, as in its JSON viewer, count as closed there. Touching one crashes the renderer.
        let described =
            join_all(closed.map(|id| self.link.call(DescribeNode { object_id: None, backend_node_id: Some(id) })))
                .await;
        let authored = described.into_iter().flatten().filter(|root| root.node.shadow_root_type == "closed");
        self.adopt(authored.map(|root| root.node.backend_node_id).collect()).await
    }

    async fn adopt(&self, nodes: Vec<i64>) -> Result<bool> {
        let mut matters = false;
        for batch in nodes.chunks(2000) {
            let resolve = |&backend_node_id| {
                self.link.call(ResolveNode {
                    backend_node_id,
                    object_group: SCRATCH,
                    execution_context_id: Some(self.context),
                })
            };
            let resolved = join_all(batch.iter().map(resolve)).await;
            let handles =
                resolved.into_iter().filter_map(|node| Some(json!({"objectId": node.ok()?.object.object_id?})));
            let adopted = self.link.call(self.method("adopt", handles.collect()));
            self.link.send(ReleaseObjectGroup { object_group: SCRATCH });
            matters |= returned(adopted.await?)?.value == true;
        }
        Ok(matters)
    }
}
