"""The demo's invented people and places."""

from dataclasses import dataclass

from gaitid_sensors.simulator import Mount, Walker


@dataclass(frozen=True, slots=True)
class Character:
    name: str
    seed: int
    tags: tuple[str, ...] = ()

    @property
    def walker(self) -> Walker:
        return Walker.from_seed(self.seed)


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    mount: Mount
    headings: tuple[float, float]  # the two ways in which people pass


# Enrolled from recordings before the demo opens.
STAFF = (
    Character("Amara Okafor", 1, ("staff", "lab")),
    Character("Ben Halvorsen", 2, ("staff",)),
    Character("Chloé Marchand", 3, ("staff", "lab")),
    Character("Diego Ferreira", 4, ("staff", "security")),
    Character("Elif Demir", 5, ("staff",)),
    Character("Farid Rahimi", 6, ("staff", "lab")),
    Character("Grace Whitlock", 7, ("contractor",)),
    Character("Hiro Tanabe", 8, ("staff",)),
)
# On the roster from the start, and enrolled live, one after another.
NEWCOMERS = (
    Character("Inês Carvalho", 9, ("staff", "lab")),
    Character("Jonas Lindqvist", 10, ("staff",)),
    Character("Kavya Menon", 11, ("contractor",)),
)
# They come back, so a visitor to the demo can enroll one and see them named.
# The first two are unlike all the staff. The third is built like one of them.
STRANGERS = tuple(Character(f"stranger {number}", seed) for number, seed in enumerate((111, 125, 101), 1))

ENTRANCE = Place("Entrance", Mount(height=1.9, tilt=16), (90, -90))
CORRIDOR = Place("Corridor", Mount(height=1.1, tilt=3), (0, 180))
LAB_DOOR = Place("Lab door", Mount(height=1.6, tilt=11), (130, -50))
PLACES = (ENTRANCE, CORRIDOR, LAB_DOOR)
