//! A walk as a file for a watch, a phone or a GIS.

use std::fmt::Write;
use std::path::Path;

use serde_json::json;

use super::Streets;
use crate::graph::postman::Walk;
use crate::{Error, Result};

/// A file format for routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteFormat {
    /// GPX 1.1, with one track.
    Gpx,
    /// GeoJSON (RFC 7946), with one line.
    GeoJson,
}

impl RouteFormat {
    /// The format that the extension of `path` names, in any letter case.
    ///
    /// # Errors
    /// If it names none.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gpx") => Ok(Self::Gpx),
            Some("geojson" | "json") => Ok(Self::GeoJson),
            _ => Err(Error::invalid("a route's name must end in .gpx or .geojson")),
        }
    }
}

impl Streets {
    /// Whether walks over them can be exported, which is best known before the search.
    ///
    /// # Errors
    /// If they have no longitudes and latitudes.
    pub fn check_export(&self) -> Result<()> {
        self.on_globe("to write a route").map(drop)
    }

    /// A `walk` over these streets as the content of a file. O(positions).
    ///
    /// # Errors
    /// As [`check_export`](Self::check_export).
    #[doc(alias("gpx", "geojson"))]
    pub fn export(&self, walk: &Walk, format: RouteFormat) -> Result<String> {
        self.check_export()?;
        let positions = self.positions(walk).unwrap_or_default();
        if format == RouteFormat::GeoJson {
            let line = (positions.len() > 1)
                .then(|| json!({"type": "LineString", "coordinates": positions}));
            let (length, lower_bound) = (walk.length.to_f64(), walk.lower_bound.to_f64());
            let properties =
                json!({"length": length, "optimal": walk.optimal, "lower_bound": lower_bound});
            let feature = json!({"type": "Feature", "properties": properties, "geometry": line});
            return Ok(format!(
                "{}\n",
                json!({"type": "FeatureCollection", "features": [feature]})
            ));
        }
        let mut gpx = String::from(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
             <gpx version=\"1.1\" creator=\"treewise\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n\
             <trk><name>Every street</name><trkseg>\n",
        );
        for [longitude, latitude] in positions {
            // The schema's longitudes stop short of 180.
            let longitude = if longitude == 180.0 { -180.0 } else { longitude };
            let _ = writeln!(gpx, "<trkpt lat=\"{latitude}\" lon=\"{longitude}\"/>");
        }
        Ok(gpx + "</trkseg></trk>\n</gpx>\n")
    }
}
