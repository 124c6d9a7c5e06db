"""Replays the RenderDoc capture that the argument names, and prints what it holds as JSON."""

import json
import struct
import sys
from collections.abc import Iterator
from typing import Any

import renderdoc as rd


def work(actions: list[Any], label: str) -> Iterator[tuple[str, Any]]:
    """Yields each dispatch and draw, with the labels of the regions around it as a path."""
    for action in actions:
        if action.flags & (rd.ActionFlags.Dispatch | rd.ActionFlags.Drawcall):
            yield label, action
        # RenderDoc also makes a region of each indirect call that has several draws.
        is_label = action.flags & rd.ActionFlags.PushMarker
        is_label = is_label and not action.flags & rd.ActionFlags.MultiAction
        yield from work(action.children, f"{label}/{action.customName}" if is_label else label)


def describe(replay: Any, names: dict[Any, str], label: str, action: Any) -> dict[str, str]:
    """What a dispatch or a draw runs."""
    replay.SetFrameEvent(action.eventId, False)
    state = replay.GetPipelineState()
    if action.flags & rd.ActionFlags.Dispatch:
        pipeline, stage = state.GetComputePipelineObject(), rd.ShaderStage.Compute
    else:
        pipeline, stage = state.GetGraphicsPipelineObject(), rd.ShaderStage.Vertex
    files = state.GetShaderReflection(stage).debugInfo.files
    return {
        "label": label,
        "call": action.GetName(replay.GetStructuredFile()),
        "pipeline": names[pipeline],
        "source": "\n".join(file.contents for file in files),
    }


def survey(replay: Any) -> dict[str, Any]:
    """The frame's work, the names of its resources, and the light in its picture."""
    names = {resource.resourceId: resource.name for resource in replay.GetResources()}
    actions = [describe(replay, names, *each) for each in work(replay.GetRootActions(), "")]
    resources = {names[r.resourceId]: r for r in [*replay.GetBuffers(), *replay.GetTextures()]}
    picture = replay.GetTextureData(resources["colour"].resourceId, rd.Subresource())
    red = sum(pixel[0] for pixel in struct.iter_unpack("4e", picture))
    return {"actions": actions, "resources": list(resources), "red": red}


def main() -> None:
    rd.InitialiseReplay(rd.GlobalEnvironment(), [])
    capture = rd.OpenCaptureFile()
    result = capture.OpenFile(sys.argv[1], "", None)
    if result.OK():
        result, replay = capture.OpenCapture(rd.ReplayOptions(), None)
    if not result.OK():
        sys.exit(result.Message())
    print(json.dumps(survey(replay)))
    replay.Shutdown()
    capture.Shutdown()
    rd.ShutdownReplay()


if __name__ == "__main__":
    main()
