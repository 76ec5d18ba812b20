# The tools, prebuilt for each kind of machine that may run them.

_SYSTEMS = {
    "darwin": "macos",
    "linux": "linux",
}

_PROCESSORS = {
    "amd64": "x86_64",
    "arm64": "aarch64",
}

_MACHINES = [path.split("/")[0] for path in glob(["*/sysy"])]

[
    config_setting(
        name = "is_" + machine,
        constraint_values = [
            "@platforms//os:" + _SYSTEMS[machine.split("_")[0]],
            "@platforms//cpu:" + _PROCESSORS[machine.split("_")[1]],
        ],
    )
    for machine in _MACHINES
]

[
    alias(
        name = name,
        actual = select(
            {":is_" + machine: "%s/%s" % (machine, program) for machine in _MACHINES},
            no_match_error = "this release of rules_sysy has tools only for " + ", ".join(_MACHINES),
        ),
        tags = ["manual"],
        visibility = ["//visibility:public"],
    )
    for name, program in [
        ("compiler", "sysy"),
        ("runner", "runner"),
    ]
]

# A sysy_toolchain for another machine need not name a simulator.
alias(
    name = "simulator",
    actual = select({":is_" + machine: machine + "/simulator" for machine in _MACHINES} | {"//conditions:default": ":no_simulator"}),
    tags = ["manual"],
    visibility = ["//visibility:public"],
)

filegroup(name = "no_simulator")
