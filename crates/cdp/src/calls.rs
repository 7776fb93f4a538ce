//! The methods that tabwire calls.

use crate::types::*;
use serde_json::Value;

calls! {
    "Browser.getVersion" GetVersion {} -> Version { product: String, user_agent: String };
    "Browser.setPermission" SetPermission { permission: Value, setting: &'static str; browser_context_id: String };
    "Browser.close" CloseBrowser {};
    "Browser.setDownloadBehavior" SetDownloadBehavior { behavior: &'static str, download_path: String,
        events_enabled: bool; browser_context_id: String };

    "Target.setAutoAttach" SetAutoAttach { auto_attach: bool, wait_for_debugger_on_start: bool, flatten: bool,
        filter: Value };
    "Target.createBrowserContext" CreateBrowserContext { dispose_on_detach: bool }
        -> BrowserContext { browser_context_id: String };
    "Target.disposeBrowserContext" DisposeBrowserContext { browser_context_id: String };
    "Target.createTarget" CreateTarget { url: &'static str, new_window: bool; browser_context_id: String }
        -> CreatedTarget { target_id: String };
    "Target.activateTarget" ActivateTarget { target_id: String };
    "Target.closeTarget" CloseTarget { target_id: String };
    "Target.detachFromTarget" DetachFromTarget { session_id: String };
    "Target.getTargets" GetTargets {} -> Targets { target_infos: Vec<TargetInfo> };

    "Storage.getCookies" GetCookies { ; browser_context_id: String } -> Cookies { cookies: Vec<Value> };
    "Storage.setCookies" SetCookies { cookies: Vec<Value>; browser_context_id: String };
    "Storage.clearCookies" ClearCookies { ; browser_context_id: String };

    "Page.enable" EnablePage {};
    "Page.navigate" Navigate { url: String }
        -> Navigated { loader_id: Option<String>, error_text: Option<String>, is_download: bool };
    "Page.printToPDF" PrintToPdf { landscape: bool, print_background: bool, transfer_mode: &'static str }
        -> Printed { stream: String };
    "Page.crash" Crash {};
    "Page.reload" Reload {};
    "Page.stopLoading" StopLoading {};
    "Page.getNavigationHistory" GetNavigationHistory {}
        -> History { current_index: usize, entries: Vec<NavigationEntry> };
    "Page.navigateToHistoryEntry" NavigateToHistoryEntry { entry_id: i64 };
    "Page.createIsolatedWorld" CreateIsolatedWorld { frame_id: String, world_name: String }
        -> World { execution_context_id: i64 };
    "Page.addScriptToEvaluateOnNewDocument" AddScript { source: String, run_immediately: bool }
        -> AddedScript { identifier: String };
    "Page.removeScriptToEvaluateOnNewDocument" RemoveScript { identifier: String };
    "Page.handleJavaScriptDialog" HandleDialog { accept: bool; prompt_text: String };
    "Page.setInterceptFileChooserDialog" InterceptFileChooser { enabled: bool };
    "Page.captureScreenshot" CaptureScreenshot { format: &'static str, optimize_for_speed: bool,
        capture_beyond_viewport: bool; clip: Value } -> Captured { data: String };

    "Runtime.enable" EnableRuntime {};
    "Runtime.disable" DisableRuntime {};
    "Runtime.runIfWaitingForDebugger" Resume {};
    "Runtime.terminateExecution" TerminateExecution {};
    "Runtime.releaseObjectGroup" ReleaseObjectGroup { object_group: &'static str };
    "Runtime.evaluate" Evaluate { expression: String; context_id: i64, repl_mode: bool,
        object_group: &'static str }
        -> Evaluated { result: RemoteObject, exception_details: Option<ExceptionDetails> };
    "Runtime.callFunctionOn" CallFunctionOn { object_id: String, function_declaration: String,
        arguments: Vec<Value>, return_by_value: bool, await_promise: bool;
        object_group: &'static str, generate_preview: bool, serialization_options: Value }
        -> Called { result: RemoteObject, exception_details: Option<ExceptionDetails> };

    "DOM.describeNode" DescribeNode { ; object_id: String, backend_node_id: i64 } -> Described { node: Node };
    "DOM.resolveNode" ResolveNode { backend_node_id: i64, object_group: &'static str; execution_context_id: i64 }
        -> Resolved { object: RemoteObject };
    "DOM.setFileInputFiles" SetFileInputFiles { files: Vec<String>, backend_node_id: i64 };
    "DOMDebugger.getEventListeners" GetEventListeners { object_id: String, depth: i32, pierce: bool }
        -> Listeners { listeners: Vec<EventListener> };

    "Input.dispatchMouseEvent" DispatchMouseEvent { r#type: &'static str, x: f64, y: f64, button: &'static str,
        buttons: u8, click_count: u8, modifiers: u8 };
    "Input.dispatchMouseEvent" DispatchWheelEvent { r#type: &'static str, x: f64, y: f64, delta_x: f64, delta_y: f64 };
    "Input.dispatchKeyEvent" DispatchKeyEvent { r#type: &'static str, key: String, code: String, text: String,
        windows_virtual_key_code: u32, modifiers: u8, commands: Vec<&'static str> };
    "Input.insertText" InsertText { text: String };
    "Input.setInterceptDrags" SetInterceptDrags { enabled: bool };
    "Input.dispatchDragEvent" DispatchDragEvent { r#type: &'static str, x: f64, y: f64, data: Value };

    "Network.enable" EnableNetwork { max_total_buffer_size: u32, max_post_data_size: u32 };

    "Network.setBypassServiceWorker" BypassServiceWorker { bypass: bool };
    "Network.getResponseBody" GetResponseBody { request_id: String } -> ResponseBody { body: String, base64_encoded: bool };
    "Network.loadNetworkResource" LoadResource { frame_id: String, url: String, options: Value }
        -> Loaded { resource: LoadedResource };
    "Network.emulateNetworkConditions" EmulateNetwork { offline: bool, latency: f64, download_throughput: f64,
        upload_throughput: f64 };
    "IO.read" ReadStream { handle: String, size: u32 } -> Chunk { data: String, base64_encoded: bool, eof: bool };
    "IO.close" CloseStream { handle: String };

    "Fetch.enable" EnableFetch { patterns: Value, handle_auth_requests: bool };
    "Fetch.disable" DisableFetch {};
    "Fetch.continueWithAuth" ContinueWithAuth { request_id: String, auth_challenge_response: Value };
    "Fetch.continueRequest" ContinueRequest { request_id: String; headers: Value };
    "Fetch.fulfillRequest" FulfillRequest { request_id: String, response_code: u16, response_headers: Value,
        body: String };
    "Fetch.failRequest" FailRequest { request_id: String, error_reason: &'static str };

    "Emulation.setDeviceMetricsOverride" SetDeviceMetrics { width: u32, height: u32, device_scale_factor: f64,
        mobile: bool };
    "Emulation.setScriptExecutionDisabled" DisableScripts { value: bool };
    "Emulation.setUserAgentOverride" SetUserAgent { user_agent: String; user_agent_metadata: Value,
        accept_language: String };
    "Emulation.setTouchEmulationEnabled" EmulateTouch { enabled: bool };
    "Emulation.setEmulatedMedia" EmulateMedia { features: Value };
    "Emulation.setLocaleOverride" SetLocale { ; locale: String };
    "Emulation.setTimezoneOverride" SetTimezone { timezone_id: String };
    "Emulation.setGeolocationOverride" SetLocation { latitude: f64, longitude: f64, accuracy: f64 };
    "Emulation.clearGeolocationOverride" ClearLocation {};
    "Emulation.setFocusEmulationEnabled" EmulateFocus { enabled: bool };
}
