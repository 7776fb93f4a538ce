//! The events that tabwire reads.

use crate::types::*;
use serde_json::{Map, Value};

events! {
    "Target.attachedToTarget" Attached { session_id: String, target_info: TargetInfo };
    "Target.detachedFromTarget" Detached { session_id: String };
    "Inspector.targetCrashed" Crashed {};
    "Inspector.targetReloadedAfterCrash" Revived {};
    "Browser.downloadWillBegin" DownloadBegan { frame_id: String, guid: String, suggested_filename: String };
    "Browser.downloadProgress" DownloadProgress { guid: String, total_bytes: f64, received_bytes: f64, state: String };

    "Page.frameAttached" FrameAttached { frame_id: String };
    "Page.frameDetached" FrameDetached { frame_id: String, reason: String };
    "Page.frameRequestedNavigation" NavigationRequested { frame_id: String, url: String, disposition: String };
    "Page.frameStartedNavigating" NavigationStarted { frame_id: String, url: String };
    "Page.frameNavigated" FrameNavigated { frame: Frame, r#type: String };
    "Page.navigatedWithinDocument" NavigatedWithin { frame_id: String, url: String };
    "Page.frameStoppedLoading" StoppedLoading { frame_id: String };
    "Page.domContentEventFired" ContentLoaded {};
    "Page.windowOpen" WindowOpened { url: String };
    "Page.javascriptDialogOpening" DialogOpened { r#type: String, message: String, default_prompt: String };
    "Page.javascriptDialogClosed" DialogClosed { result: bool };
    "Page.fileChooserOpened" FileChooserOpened { mode: String, backend_node_id: i64 };

    "Network.requestWillBeSent" RequestSent { request_id: String, loader_id: String, frame_id: String,
        request: Request, r#type: String, redirect_response: Option<Response> };
    "Network.requestWillBeSentExtraInfo" HeadersSent { request_id: String, headers: Map<String, Value> };
    "Network.responseReceivedExtraInfo" HeadersReceived { request_id: String, headers: Map<String, Value> };
    "Network.responseReceived" ResponseReceived { request_id: String, response: Response };
    "Network.loadingFinished" RequestFinished { request_id: String, encoded_data_length: f64 };
    "Network.loadingFailed" RequestFailed { request_id: String, error_text: String, canceled: bool };
    "Network.webSocketFrameSent" SocketSent {};
    "Network.webSocketFrameReceived" SocketReceived {};

    "Fetch.authRequired" AuthRequired { request_id: String, auth_challenge: Value };
    "Fetch.requestPaused" RequestPaused { request_id: String, request: Request };

    "Runtime.consoleAPICalled" ConsoleCalled { r#type: String, args: Vec<RemoteObject>, stack_trace: Value };
    "Runtime.exceptionThrown" ExceptionThrown { exception_details: ExceptionDetails };
    "Input.dragIntercepted" DragIntercepted { data: Value };
}
