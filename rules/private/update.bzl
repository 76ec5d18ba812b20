"""The runnable target that writes a corpus's .out files."""

load(":case.bzl", "write_launcher")
load(":providers.bzl", "RecordingInfo")

visibility("//...")

def _sysy_update_impl(ctx):
    recordings = [test[RecordingInfo] for test in ctx.attr.tests]
    spec = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(spec, json.encode([recording.spec for recording in recordings]))
    return [DefaultInfo(
        executable = write_launcher(ctx, ctx.label.name + ".sh", recordings[0].runner, "update", spec),
        runfiles = ctx.runfiles([spec]).merge_all([recording.runfiles for recording in recordings]),
    )]

sysy_update = rule(_sysy_update_impl, attrs = {"tests": attr.label_list(providers = [RecordingInfo])}, executable = True)
