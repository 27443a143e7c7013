//! What steps and queries report.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::images::PairList;
use super::{Refusal, require, through_record};
use crate::body::BodyId;
use crate::contact::{
    Contact, Contacts, Event, EventKind, Geometry, Impact, Layout, Overlap, Pairs, Touches,
};
use crate::math::{Vec2, check, tolerance};
use crate::narrow::{ContactPoint, FeatureId, Manifold};
use crate::query::Hit;
use crate::surface::Part;

fn finite(name: &'static str, vector: Vec2) -> Result<Vec2, Refusal> {
    Ok(Vec2::new(
        check::finite(name, vector.x)?,
        check::finite(name, vector.y)?,
    ))
}

fn unit(normal: Vec2) -> Result<Vec2, Refusal> {
    require(
        (normal.length() - 1.0).abs() <= tolerance::SAME_FACE,
        "a normal is not of unit length",
    )?;
    Ok(normal)
}

fn pair(a: BodyId, b: BodyId) -> Result<Overlap, Refusal> {
    require(a < b, "the id `a` must be less than `b`")?;
    Ok(Overlap { a, b })
}

through_record!(Overlap, [BodyId; 2], |it| [it.a, it.b], |[a, b]| pair(a, b));

#[derive(Serialize, Deserialize)]
#[serde(rename = "ContactPoint")]
struct PointRecord {
    position: Vec2,
    separation: f64,
    feature: FeatureId,
}

through_record!(
    ContactPoint,
    PointRecord,
    |it| PointRecord {
        position: it.position(),
        separation: it.separation(),
        feature: it.feature()
    },
    |it| {
        let separation = check::finite("the separation", it.separation)?;
        Ok(Self::new(
            finite("the position", it.position)?,
            separation,
            it.feature.to_bits(),
        ))
    },
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Manifold")]
struct ManifoldRecord {
    normal: Vec2,
    points: SmallVec<[ContactPoint; 2]>,
    parts: [Part; 2],
    one_sided: bool,
}

through_record!(
    Manifold,
    ManifoldRecord,
    |it| ManifoldRecord {
        normal: it.normal(),
        points: it.points().into(),
        parts: [it.part_a(), it.part_b()],
        one_sided: it.is_one_sided(),
    },
    |it| {
        let is_sorted = it.points.is_sorted_by_key(ContactPoint::separation);
        require(
            matches!(it.points.len(), 1 | 2) && is_sorted,
            "a contact has one or two points, the deepest first",
        )?;
        let manifold = Self::new(unit(it.normal)?, it.points[0], it.points.get(1).copied());
        Ok(manifold.with_parts(it.parts).with_one_sided(it.one_sided))
    },
);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contact")]
struct ContactRecord {
    a: BodyId,
    b: BodyId,
    shift: Vec2,
    manifold: Manifold,
}

through_record!(
    Contact,
    ContactRecord,
    |&Self {
         a,
         b,
         shift,
         manifold,
     }| ContactRecord {
        a,
        b,
        shift,
        manifold
    },
    |it| {
        let (Overlap { a, b }, shift) = (pair(it.a, it.b)?, finite("the shift", it.shift)?);
        Ok(Self {
            a,
            b,
            shift,
            manifold: it.manifold,
        })
    },
);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Hit")]
struct HitFields {
    distance: f64,
    fraction: Option<f64>,
    point: Vec2,
    normal: Vec2,
    part: Part,
    started_inside: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct HitRecord(#[serde(with = "HitFields")] Hit);

through_record!(Hit, HitRecord, |&it| HitRecord(it), |HitRecord(it)| {
    require(
        check::finite("the distance", it.distance)? >= 0.0,
        "the distance is negative",
    )?;
    require(
        it.fraction.is_none_or(|it| (0.0..=1.0).contains(&it)),
        "the fraction is not from 0 to 1",
    )?;
    finite("the point", it.point).and(unit(it.normal))?;
    Ok(it)
});

#[derive(Serialize, Deserialize)]
#[serde(rename = "Event")]
struct EventRecord {
    kind: EventKind,
    a: BodyId,
    b: BodyId,
    user_data: [u64; 2],
    sensor: bool,
}

through_record!(
    Event,
    EventRecord,
    |&Self {
         kind,
         ids: [a, b],
         user_data,
         sensor,
     }| EventRecord {
        kind,
        a,
        b,
        user_data,
        sensor
    },
    |EventRecord {
         kind,
         a,
         b,
         user_data,
         sensor,
     }| {
        pair(a, b)?;
        Ok(Self {
            kind,
            ids: [a, b],
            user_data,
            sensor,
        })
    },
);

#[derive(Serialize, Deserialize)]
struct StepRecord<T> {
    solid: T,
    overlaps: Vec<Overlap>,
    impacts: Vec<Impact>,
}

impl<T> StepRecord<T> {
    fn new(solid: T, touches: &Touches) -> Self {
        Self {
            solid,
            overlaps: touches.sensed.to_vec(),
            impacts: touches.impacts.clone(),
        }
    }

    /// Adds the rest to touches that have their solid pairs.
    fn complete(&self, mut touches: Touches) -> Result<Arc<Touches>, Refusal> {
        touches.impacts.clone_from(&self.impacts);
        touches.sensed.extend_from_slice(&self.overlaps);
        require(
            touches.solid.is_sorted() && touches.sensed.is_sorted(),
            "the pairs are not sorted",
        )?;
        Ok(Arc::new(touches))
    }
}

through_record!(
    Pairs,
    StepRecord<PairList>,
    |it| {
        let (mut list, ids) = (PairList::default(), |it: Overlap| [it.a, it.b]);
        match it.touches.shifts.is_empty() {
            true => list.pairs.extend(it.iter().copied().map(ids)),
            false => (list.images).extend(it.images().map(|(pair, shift)| (ids(pair), shift))),
        }
        StepRecord::new(list, &it.touches)
    },
    |it| {
        let mut touches = Touches::default();
        for &[a, b] in &it.solid.pairs {
            touches.solid.push(pair(a, b)?);
        }
        for &([a, b], shift) in &it.solid.images {
            let (pair, shift) = (pair(a, b)?, finite("the shift", shift)?);
            if touches.solid.last() == Some(&pair) {
                touches.further_images.push((pair, shift));
            } else {
                touches.solid.push(pair);
                touches.shifts.push(shift.into());
            }
        }
        Ok(Self {
            touches: it.complete(touches)?,
        })
    }
);

through_record!(
    Contacts,
    StepRecord<Vec<Contact>>,
    |it| StepRecord::new(it.to_vec(), &it.touches),
    |it| {
        let mut touches = Touches::default();
        (it.solid.iter()).for_each(|&Contact { a, b, .. }| touches.solid.push(Overlap { a, b }));
        let touches = it.complete(touches)?;
        let mut geometry = Geometry::default();
        geometry.columns.reset(Layout::FULL);
        (it.solid.iter()).for_each(|it| geometry.columns.push(&it.manifold, it.shift));
        Ok(Self {
            touches,
            geometry: Arc::new(geometry),
        })
    }
);
