"""What a figure or a finding is about."""


class Subject(str):
    """`kind:id`, as estimates.csv has it."""

    __slots__ = ()

    @classmethod
    def of(cls, kind: str, name: str) -> "Subject":
        return cls(f"{kind}:{name}")

    @classmethod
    def of_key(cls, key: str) -> "Subject":
        """`role.miller.points` is a setting of `role:miller`."""
        kind, _, rest = key.partition(".")
        return cls.of(kind, rest.rpartition(".")[0])

    @property
    def kind(self) -> str:
        return self.partition(":")[0]

    @property
    def id(self) -> str:
        return self.partition(":")[2]

    def key(self, field: str) -> str:
        return f"{self.kind}.{self.id}.{field}"
