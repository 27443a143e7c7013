//! A world as a picture.

use hitgrid::Bounds;
use hitgrid::draw::{Drawing, Options, Subject};
use pyo3::prelude::*;

use super::World;
use crate::errors::{Named, choice};
use crate::input::{Maybe, Point, coordinates};
use crate::output::{Object, Record, corners};
use crate::step::Details;

const SUBJECTS: [(&str, Subject); 9] = [
    ("moving_body", Subject::MovingBody),
    ("fixed_body", Subject::FixedBody),
    ("sensor", Subject::Sensor),
    ("disabled_body", Subject::DisabledBody),
    ("bounding_circle", Subject::BoundingCircle),
    ("cell", Subject::Cell),
    ("contact_point", Subject::ContactPoint),
    ("contact_normal", Subject::ContactNormal),
    ("period", Subject::Period),
];

fn with_subjects<'py>(
    record: Record<'py>,
    subjects: impl Iterator<Item = Subject>,
) -> PyResult<Record<'py>> {
    let number = |subject| {
        SUBJECTS
            .iter()
            .position(|it| it.1 == subject)
            .unwrap_or_default() as u8
    };
    record.labels("subject", &SUBJECTS.map(|it| it.0), subjects.map(number))
}

impl World {
    fn drawing(
        &self,
        py: Python<'_>,
        contacts: Maybe<'_, '_>,
        [show, hide]: [Option<Vec<String>>; 2],
        view: Maybe<'_, '_>,
        normal_length: Option<f64>,
    ) -> PyResult<Drawing> {
        let mut options = Options::new();
        for name in show.iter().flatten() {
            options = options.with(choice("show", &SUBJECTS, name)?);
        }
        for name in hide.iter().flatten() {
            options = options.without(choice("hide", &SUBJECTS, name)?);
        }
        if let Some(view) = view {
            let [a, b, c, d] = coordinates("view", view)?.into_single()?;
            options = options.with_view(Bounds::new([a, b], [c, d])).of("view")?;
        }
        if let Some(length) = normal_length {
            options = options.with_normal_length(length).of("normal_length")?;
        }
        let contacts = match contacts {
            Some(it) => it
                .call_method0("_of_step")?
                .cast::<Details>()?
                .get()
                .0
                .to_vec(),
            None => Vec::new(),
        };
        Ok(self.look(py, |world| Drawing::new(world, &contacts, options)))
    }
}

#[pymethods]
impl World {
    /// The lines and circles that show the bodies, and any contacts of the last step.
    ///
    /// `show` and `hide` list subjects: "moving_body", "fixed_body", "sensor", "disabled_body",
    /// "bounding_circle", "cell", "contact_point", "contact_normal" and "period". `view` is
    /// `(min_x, min_y, max_x, max_y)`.
    #[pyo3(signature = (contacts = None, *, show = None, hide = None, view = None, normal_length = None))]
    fn draw<'py>(
        &self,
        py: Python<'py>,
        contacts: Maybe<'_, '_>,
        show: Option<Vec<String>>,
        hide: Option<Vec<String>>,
        view: Maybe<'_, '_>,
        normal_length: Option<f64>,
    ) -> Object<'py> {
        let drawing = self.drawing(py, contacts, [show, hide], view, normal_length)?;
        let (lines, circles) = (drawing.lines().iter(), drawing.circles().iter());
        let lines = with_subjects(Record::new(py), lines.clone().map(|it| it.subject()))?
            .bodies(["body", "index"], lines.clone().map(|it| it.body()))?
            .column("ends", lines.map(|it| [it.a(), it.b()].map(Point::from)))?;
        let circles = with_subjects(Record::new(py), circles.clone().map(|it| it.subject()))?
            .bodies(["body", "index"], circles.clone().map(|it| it.body()))?
            .points("center", circles.clone().map(|it| it.center()))?
            .column("radius", circles.map(|it| it.radius()))?;
        Record::new(py)
            .field("view", corners(drawing.view()))?
            .field("lines", lines.into_class("DrawnLines")?)?
            .field("circles", circles.into_class("DrawnCircles")?)?
            .into_class("Drawing")
    }

    /// An SVG image, with y up. The arguments are those of `draw`.
    #[pyo3(signature = (contacts = None, *, show = None, hide = None, view = None, normal_length = None))]
    fn to_svg(
        &self,
        py: Python<'_>,
        contacts: Maybe<'_, '_>,
        show: Option<Vec<String>>,
        hide: Option<Vec<String>>,
        view: Maybe<'_, '_>,
        normal_length: Option<f64>,
    ) -> PyResult<String> {
        let drawing = self.drawing(py, contacts, [show, hide], view, normal_length)?;
        Ok(py.detach(|| drawing.to_svg()))
    }

    fn _repr_svg_(&self, py: Python<'_>) -> PyResult<String> {
        self.to_svg(py, None, None, None, None, None)
    }
}
