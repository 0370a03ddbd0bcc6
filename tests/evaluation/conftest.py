import pytest

from gaitid.evaluation import evaluate, simulate
from gaitid_sensors.files import save_csv
from gaitid_sensors.simulator import Walker, walk


@pytest.fixture(scope="package")
def simulated():
    return simulate(people=5)


@pytest.fixture(scope="package")
def evaluation(simulated):
    return evaluate(simulated)


@pytest.fixture(scope="package")
def walks(tmp_path_factory):
    """Three walks toward the sensor by each of three people, their manifest, and a later walk by bo."""
    folder = tmp_path_factory.mktemp("notebook") / "walks"
    folder.mkdir()
    lines = ["file,person,split"]
    for number, person in enumerate(("ada", "bo", "cy")):
        for take in (1, 2, 3):
            save_csv(
                walk(Walker.from_seed(number), seconds=5, seed=take).skeletons,
                folder / f"{person}-{take}.csv",
            )
            lines.append(f"{person}-{take}.csv,{person},{'train' if person == 'cy' else 'test'}")
    save_csv(walk(Walker.from_seed(1), seconds=5, seed=9).skeletons, folder / "visitor.csv")
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder
