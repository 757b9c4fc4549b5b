"""The rank comes from the nearest launcher, whatever variables were inherited from others."""
# RUN: %in-new-folder %clang %plugin %S/Inputs/steps.c -o app %link -pthread && %python %s

import os

from runs import load, run

NO_RANK = (None, None)
for name in ("orted", "hydra_pmi_proxy", "mpispawn", "palsd"):
    os.symlink("/bin/bash", name)


def job(script, inherited="", parent="bash"):
    """A shell of that name plays the launcher. Returns the rank and size that the app finds."""
    run("setsid", "-w", "env", *inherited.split(), parent, "-c", script + "; exit",
        PROF_OUTPUT="%r.json", PROF_RANKS="all")
    (saved,) = [name for name in os.listdir() if name.endswith(".json")]
    profile = load(saved)
    os.remove(saved)
    return profile["rank"], profile["world_size"]


APP = "./app call 1"
# Each launcher's daemon, its variables, and whether they give the size.
LAUNCHERS = {
    "Open MPI": ("./orted", "OMPI_COMM_WORLD_RANK={0} OMPI_COMM_WORLD_SIZE={1} PMIX_RANK={0}",
                 True),
    "Hydra": ("./hydra_pmi_proxy", "PMI_RANK={0} PMI_SIZE={1}", True),
    "Hydra's port": ("./hydra_pmi_proxy", "PMI_ID={0}", False),
    "MVAPICH 2": ("./mpispawn", "MV2_COMM_WORLD_RANK={0} MV2_COMM_WORLD_SIZE={1} PMI_ID={0}", True),
    "MVAPICH 3": ("./mpispawn", "MVP_COMM_WORLD_RANK={0} MVP_COMM_WORLD_SIZE={1} PMI_ID={0}", True),
    "PALS": ("./palsd", "PALS_RANKID={0} PMI_RANK={0} PMI_SIZE={1}", True),
    "torchrun": ("bash", "RANK={0} WORLD_SIZE={1}", True),
    "Slurm": ("bash", "SLURM_JOB_ID=1 SLURM_STEP_ID=0 SLURM_PROCID={0} SLURM_NTASKS=64 "
              "SLURM_STEP_NUM_TASKS={1}", True)}
for name, (daemon, variables, has_size) in LAUNCHERS.items():
    for stale in ["", *(other[1].format(5, 8) for other in LAUNCHERS.values())]:
        found = job(f"{variables.format(2, 3)} {APP}", stale, daemon)
        assert found == (2, 3 if has_size else None), (name, stale, found)

# On another host, the daemon has none of the variables itself, and hands on the stale ones too.
hydra, open_mpi = "PMI_RANK=2 PMI_SIZE=3", "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=8"
assert job(f"{hydra} {open_mpi} {APP}", parent="./hydra_pmi_proxy") == (2, 3)
assert job(f"{hydra} {open_mpi} {APP}", parent="./orted") == (5, 8)
assert job(f"{hydra} PMI_ID=1 {APP}", parent="./hydra_pmi_proxy") == (1, None)
assert job(f"{hydra} bash -c '{APP}; exit'", open_mpi, "./hydra_pmi_proxy") == (2, 3), "a wrapper"

# A script that execs the program may join jobs. A smaller job is none of its making.
assert job(f"{open_mpi} RANK=13 WORLD_SIZE=16 {APP}", parent="./orted") == (13, 16)
assert job(f"{open_mpi} RANK=0 WORLD_SIZE=2 {APP}", parent="./orted") == (5, 8)
assert job(f"{hydra} RANK=0 WORLD_SIZE=8 {APP}", parent="./hydra_pmi_proxy") == (2, 3), "stale"
assert job(f"{hydra} bash -c 'RANK=5 WORLD_SIZE=6 {APP}; exit'", "", "./hydra_pmi_proxy") == (5, 6)

# With no telling which is nearer, a job of one process is the outer one.
assert job(APP, f"{hydra} OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1") == (2, 3)
assert job(f"PMI_RANK=0 PMI_SIZE=1 {APP}", "RANK=3 WORLD_SIZE=4", "./hydra_pmi_proxy") == (3, 4)
assert job(APP, "RANK=1") == NO_RANK, "RANK needs WORLD_SIZE"
assert job(APP, "PMIX_RANK=4") == (4, None)
assert job(APP, "PMI_RANK=x") == NO_RANK

# Slurm's batch script, salloc's shell, and the shell of srun --pty are no ranks.
slurm = "SLURM_JOB_ID=1 SLURM_PROCID=0 SLURM_NTASKS=8"
step = f"{slurm} SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4"
assert job(APP, slurm) == job(APP, f"{slurm} SLURM_STEP_ID=4294967290") == NO_RANK
assert job(f"PALS_RANKID=1 {APP}", slurm) == (1, None)
for mpi in ("", "PMI_RANK=0 PMI_SIZE=4", "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.1.0"):
    terminal = f"{step} {mpi} SLURM_PTY_PORT=1"
    assert job(APP, f"{step} {mpi}") == (0, 4), mpi
    assert job(f"export SLURM_TASK_PID=$$; set -m; {APP}", terminal) == NO_RANK, mpi
    assert job(f"export SLURM_TASK_PID=$$; exec {APP}", terminal) == (0, 4), mpi
    # A script that is submitted from that shell inherits its step.
    for title, expected in (("slurmstepd: [2.batch]", NO_RANK), ("slurmstepd: [2.0]", (0, 4))):
        script = f"""exec -a '{title}' bash -c '(SLURM_TASK_PID=$BASHPID exec {APP}); exit'"""
        assert job(script, terminal) == expected, (mpi, title)

# Under prof run --sample the runtime is in a launcher's daemons too, and they may be Slurm's tasks.
assert job(f"(exec -a orted {APP})", step) == NO_RANK
