//! Prints where a line crosses a circle, and where two polygons cross each other.

use hitgrid::query::{self, Crossing};
use hitgrid::{Error, Pose, Shape};

fn main() -> Result<(), Error> {
    let (line, circle) = (Shape::line([3.0, 0.0], [3.0, 1.0])?, Shape::circle(5.0)?);
    println!("The line x = 3 and a circle of radius 5:");
    print(&query::crossings(
        &line,
        Pose::IDENTITY,
        &circle,
        Pose::IDENTITY,
    )?);

    let notched = Shape::polygon([[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [2.0, 2.0], [0.0, 4.0]])?;
    let bar = Shape::rectangle(5.0, 2.0)?;
    println!("A notched square and a bar:");
    print(&query::crossings(
        &notched,
        Pose::IDENTITY,
        &bar,
        Pose::at([2.5, 4.0]),
    )?);
    Ok(())
}

fn print(crossings: &[Crossing]) {
    for crossing in crossings {
        match crossing {
            Crossing::Point(point) => println!("  meet at ({}, {})", point.x, point.y),
            Crossing::Segment(segment) => {
                let (a, b) = (segment.a(), segment.b());
                println!(
                    "  run together from ({}, {}) to ({}, {})",
                    a.x, a.y, b.x, b.y
                );
            }
            other => println!("  share {other:?}"),
        }
    }
}
