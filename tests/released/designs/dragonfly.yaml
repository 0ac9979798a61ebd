# Five groups of four switches. A group is fully joined inside, and has one link to each other.
topology: {kind: dragonfly, groups: 5, group_size: 4}
