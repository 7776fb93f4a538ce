//! The protocol's objects. Enumerations stay strings, because Chrome adds to them.

use serde_json::{Map, Value};

types! {
    "Target.TargetInfo" TargetInfo { target_id: String, r#type: String, title: String, url: String,
        opener_id: Option<String>, browser_context_id: Option<String> };
    "Page.Frame" Frame { id: String, parent_id: Option<String>, loader_id: String, url: String,
        url_fragment: String, unreachable_url: Option<String> };
    "Page.NavigationEntry" NavigationEntry { id: i64, url: String };
    "Runtime.RemoteObject" RemoteObject { r#type: String, subtype: Option<String>, value: Value,
        unserializable_value: Option<String>, description: Option<String>, object_id: Option<String>,
        deep_serialized_value: Value, preview: Value };
    "Runtime.ExceptionDetails" ExceptionDetails { text: String, exception: Option<RemoteObject>, stack_trace: Value };
    "DOM.Node" Node { backend_node_id: i64, frame_id: Option<String>, shadow_root_type: String };
    "DOMDebugger.EventListener" EventListener { r#type: String, backend_node_id: i64 };
    "Network.Request" Request { url: String, method: String, post_data: String, headers: Map<String, Value> };
    "Network.Response" Response { url: String, status: u16, status_text: String, mime_type: String,
        protocol: String, headers: Map<String, Value> };
    "Network.LoadNetworkResourcePageResult" LoadedResource { success: bool, net_error_name: String,
        http_status_code: f64, stream: String };
}

impl ExceptionDetails {
    /// What was thrown, without its stack.
    pub fn summary(&self) -> String {
        let Some(thrown) = &self.exception else { return self.text.clone() };
        match (&thrown.description, &thrown.value) {
            (Some(text), _) | (_, Value::String(text)) => text.split("\n    at ").next().unwrap_or_default().into(),
            (_, value) => value.to_string(),
        }
    }
}
