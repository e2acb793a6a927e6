//! Draws the shapes of a sketch.

use super::canvas::{BODY, Canvas, SMALL};
use crate::picture::layout::{Point, Rect, point};
use crate::picture::sketch::Form;
use crate::picture::style::{SHADE, TINTS};
use crate::picture::{Align, Mark, Shape};

fn path(points: &[Point]) -> String {
    let points: Vec<_> = points.iter().map(Point::to_string).collect();
    format!("M{}", points.join(" "))
}

pub fn draw(canvas: &mut Canvas, shape: &Shape) -> Mark {
    let Shape { ref form, small, ref label, mark, tint } = *shape;
    if mark == Mark::Hidden {
        return mark;
    }
    let style = mark.style();
    let mut filled = |rect: Rect, radius: f64| {
        let fill = tint.map_or(style.fill, |tint| TINTS[tint % TINTS.len()]);
        canvas.filled_box(rect, radius, mark, fill);
        (rect.centre, Align::Centre)
    };
    let (at, align) = match *form {
        Form::Rect { corner, size } => {
            let size = size.point().max(Point::default());
            filled(Rect::from_corner(corner.point(), size), (size.x.min(size.y) / 4.0).min(4.0))
        }
        Form::Dot { centre, radius } => {
            let radius = f64::from(radius.max(0)) / 10.0;
            filled(Rect::at(centre.point(), point(radius, radius) * 2.0), radius)
        }
        Form::Line { ref points, arrow, width } => {
            let points: Vec<_> = points.iter().map(|spot| spot.point()).collect();
            let &[.., before, tip] = &points[..] else { return mark };
            let width = width.map_or(style.widths.1, |tenths| f64::from(tenths) / 10.0);
            canvas.line(&path(&points), style.line, width, style.dashes);
            if arrow {
                canvas.arrowhead(tip, (before - tip).unit(), 5.0 + 1.6 * width, style.line);
            }
            (points[(points.len() - 1) / 2].towards(points[points.len() / 2], 0.5), Align::Centre)
        }
        Form::Rule { ends } => {
            let ends = ends.map(|end| end.point());
            canvas.line(&path(&ends), SHADE, 1.0, "");
            (ends[0], Align::Centre)
        }
        Form::Text { at, align } => (at.point(), align),
    };
    let font = if small { SMALL } else { BODY };
    let font = match (form, mark) {
        (Form::Text { .. }, Mark::Plain) => font,
        (Form::Text { .. }, Mark::Active | Mark::Chosen | Mark::Rejected | Mark::Waiting) => {
            font.in_colour(style.line)
        }
        _ => font.in_colour(style.text),
    };
    canvas.text(at, align, font, label);
    mark
}
