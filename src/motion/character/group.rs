//! Moving many characters in one call. Whenever one has moved, those that it carries or has pushed
//! give way at once, the lowest of a stack first.

use std::collections::BTreeSet;

use super::memory::Past;
use super::{Character, Movement, check_shape};
use crate::error::Result;
use crate::math::{Vec2, sort_by};
use crate::motion::obstacles::Displaced;
use crate::motion::{check_length, check_members};
use crate::{BodyId, World};

/// How often a character may give way to one move. Only those that press on each other need many.
const MOST_YIELDS: usize = 8;

pub(super) struct Group {
    /// In order of id, each with its place in the caller's slices.
    members: Vec<(BodyId, usize)>,
    is_pushable: Vec<bool>,
    /// Those that have been found room for, and have yet to go there. Each is tried only once.
    pub displaced: Displaced,
}

impl Group {
    pub(super) fn place_of(&self, body: BodyId) -> Option<usize> {
        let index = self.members.binary_search_by_key(&body, |it| it.0);
        Some(self.members[index.ok()?].1)
    }

    pub(super) fn is_pushable(&self, body: BodyId) -> bool {
        self.place_of(body).is_some_and(|it| self.is_pushable[it])
    }
}

/// One call's state. Characters are named by their places in the slices.
struct Frame<'a> {
    group: Group,
    characters: &'a mut [Character],
    world: &'a mut World,
    ids: &'a [BodyId],
    /// Each one's place in the [`order`].
    turns: Vec<usize>,
    movements: Vec<Option<Movement>>,
    /// Those that have yet to give way, each after its turn.
    waiting: BTreeSet<(usize, usize)>,
}

impl Character {
    /// [`Character::move_body`] for each character, with the body and the translation at the same
    /// place in the other slices. The order does not matter.
    ///
    /// Stacks and rows ride exactly, and a character pushes the [pushable](Character::with_pushable)
    /// ones at its own speed, as far as they have room.
    ///
    /// ```
    /// use hitgrid::{Body, Character, Pose, Shape, Vec2, World};
    ///
    /// let mut world = World::new();
    /// world.insert(Body::fixed(Shape::half_plane([0.0, -0.51], [0.0, 1.0])?, Pose::IDENTITY))?;
    /// let square = Shape::rectangle(1.0, 1.0)?;
    /// let hero = world.insert(Body::new(square.clone(), Pose::at([0.0, 0.0])))?;
    /// let load = world.insert(Body::new(square, Pose::at([1.01, 0.0])))?;
    /// let character = Character::new(Vec2::Y, 0.01)?;
    /// let mut characters = [character.clone(), character.with_pushable(true)];
    ///
    /// let wanted = [Vec2::new(0.25, -0.1), Vec2::new(0.0, -0.1)];
    /// let moved = Character::move_group(&mut characters, &mut world, &[hero, load], &wanted)?;
    /// assert!(moved.iter().all(|it| it.translation().distance(Vec2::new(0.25, 0.0)) < 1e-9));
    /// # Ok::<(), hitgrid::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the lengths differ, a body is named twice, or as for [`Character::move_body`]. The error
    /// names the place in the slices, and no body is moved, unless a platform has carried one past
    /// the limit on coordinates.
    pub fn move_group(
        characters: &mut [Self],
        world: &mut World,
        ids: &[BodyId],
        wanted: &[Vec2],
    ) -> Result<Vec<Movement>> {
        check_length(ids, "characters", characters.len())?;
        let group = Group {
            members: check_members(world, ids, wanted, check_shape)?,
            is_pushable: characters
                .iter()
                .map(|it| it.settings.is_pushable)
                .collect(),
            displaced: Displaced::new(),
        };
        let order = order(&group, characters, world, ids);
        let mut turns = vec![0; ids.len()];
        (order.iter().enumerate()).for_each(|(turn, &index)| turns[index] = turn);
        let mut frame = Frame {
            turns,
            movements: vec![None; ids.len()],
            waiting: BTreeSet::new(),
            group,
            characters,
            world,
            ids,
        };
        // All are carried before any walks, or one would walk into the room that another has left.
        let has_company = |it: &(usize, usize)| frame.neighbors(it.1).next().is_some();
        frame.waiting = (order.iter().copied().enumerate().filter(has_company)).collect();
        frame.settle()?;
        for index in order {
            frame.make_move(index, Some(wanted[index]))?;
            frame.settle()?;
        }
        Ok(frame.movements.into_iter().flatten().collect())
    }

    fn ground(&self) -> Option<BodyId> {
        Some(self.memory.as_ref()?.foothold?.body)
    }
}

impl Frame<'_> {
    /// Those that were near a character at its last move.
    fn neighbors(&self, index: usize) -> impl Iterator<Item = usize> {
        let bodies = self.characters[index]
            .memory
            .iter()
            .flat_map(|it| &it.neighbors);
        bodies.filter_map(|it| self.group.place_of(it.0))
    }

    fn settle(&mut self) -> Result<()> {
        for _ in 0..MOST_YIELDS * self.ids.len() {
            let Some((_, index)) = self.waiting.pop_first() else {
                break;
            };
            self.make_move(index, None)?;
        }
        self.waiting.clear();
        self.group.displaced.clear();
        Ok(())
    }

    fn make_move(&mut self, index: usize, wanted: Option<Vec2>) -> Result<()> {
        let (id, mut near) = (self.ids[index], Vec::from_iter(self.neighbors(index)));
        let (movement, displaced) =
            self.characters[index].make_move(self.world, id, wanted, Some(&self.group))?;
        let has_moved = movement.translation() != Vec2::ZERO;
        near.extend(self.neighbors(index));
        near.retain(|&it| has_moved && self.characters[it].ground() == Some(id));
        near.extend(displaced.iter().filter_map(|it| self.group.place_of(it.0)));
        (self.waiting).extend(near.into_iter().map(|it| (self.turns[it], it)));
        self.group.displaced = displaced;
        match &mut self.movements[index] {
            Some(earlier) => earlier.extend(movement),
            first => *first = Some(movement),
        }
        Ok(())
    }
}

/// The order of the moves: the lowest of a stack first, and of a row the one that is carried ahead.
fn order(group: &Group, characters: &[Character], world: &World, ids: &[BodyId]) -> Vec<usize> {
    let below = |index: usize| group.place_of(characters[index].ground()?);
    let ride = |index: usize| {
        let (body, ground) = (world.body(ids[index])?, characters[index].ground()?);
        let past = Past::new(
            world,
            body,
            characters[index].memory.as_ref(),
            f64::MAX,
            None,
        );
        past.ground_drift(world.body(ground)?, body.pose().position())
    };
    // How many are under each, and how the lowest is carried.
    let mut footings = vec![None::<(usize, Vec2)>; ids.len()];
    let (mut stack, mut keys) = (Vec::new(), Vec::new());
    for &(id, top) in &group.members {
        let mut next = Some(top);
        while let Some(index) = next.filter(|&it| footings[it].is_none()) {
            // Those with different ups may stand on each other in a ring, which ends here.
            footings[index] = Some((0, ride(index).unwrap_or_default()));
            stack.push(index);
            next = below(index);
        }
        for index in stack.drain(..).rev() {
            if let Some((level, ride)) = below(index).and_then(|it| footings[it]) {
                footings[index] = Some((level + 1, ride));
            }
        }
        let (level, ride) = footings[top].unwrap_or_default();
        let position = world.pose(id).unwrap_or_default().position();
        keys.push((level, 0.0 - position.dot(ride), top));
    }
    sort_by(&mut keys, |a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    keys.into_iter().map(|it| it.2).collect()
}
