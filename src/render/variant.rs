//! The workbench's own switches, beside those of a material. Each is explained where a shader declares it.

use crate::scene::View;
use crate::shader::Switches;
use crate::stage::Stage;

/// Which texels of something blended a draw takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Texels {
    All,
    /// Those that hide all behind them, and so can write depth.
    Solid,
    Translucent,
}

macro_rules! switches {
    ($($name:ident: $field:ident: $type:ty = $plain:expr,)+) => {
        #[derive(Clone, Copy)]
        pub struct Variant {
            $(pub $field: $type,)+
        }

        impl Variant {
            pub const PLAIN: Self = Self { $($field: $plain,)+ };

            #[cfg(test)]
            pub const NAMES: &[&str] = &[$(stringify!($name),)+];

            pub fn switches(&self) -> Switches {
                [$((stringify!($name), self.$field as u32),)+].into_iter().collect()
            }
        }
    };
}

switches! {
    VIEW: view: View = View::Shaded,
    TONEMAP: tonemap: bool = false,
    HAZE: haze: bool = false,
    SHADOWS: shadows: bool = false,
    LAMPS: lamps: bool = false,
    SSAO: ssao: bool = false,
    BLOOM: bloom: bool = false,
    COARSE_SHADOWS: coarse_shadows: bool = false,
    DITHERS_SHADOW: dithers_shadow: bool = false,
    TEXELS: texels: Texels = Texels::All,
    IN_FRONT: in_front: bool = false,
    SOLE: sole: bool = false,
    SCATTERED: scattered: bool = false,
    FARTHEST: farthest: bool = false,
    SUPERSAMPLE: supersample: u32 = 1,
    LATTICE: lattice: bool = false,
    MULTISAMPLED: multisampled: bool = false,
    FINDS_RIMS: finds_rims: bool = false,
    ANY_WOBBLES: any_wobbles: bool = false,
    ANY_SOBEL: any_sobel: bool = false,
    SORTED: sorted: bool = false,
    BY_DISTANCE: by_distance: bool = false,
    LAYERS_REPEAT: layers_repeat: bool = false,
    MIXES_SOURCES: mixes_sources: bool = false,
    // Materials ask these of their host.
    ENVIRONMENT: environment: bool = false,
    PREMULTIPLIED_MAPS: premultiplied_maps: bool = true,
    USES_CENTROID_UVS: centroid_uvs: bool = false,
    KNOWS_SILHOUETTES: knows_silhouettes: bool = false,
    SHOWS_NEAREST_VIEW: nearest_view: bool = false,
}

impl Variant {
    /// The switches that hold for the whole picture.
    pub fn of_picture(stage: &Stage) -> Self {
        Self {
            view: stage.output.view,
            tonemap: stage.output.tonemap,
            haze: stage.light.haze > 0.0 && stage.output.view == View::Shaded,
            shadows: stage.shadows.is_some(),
            environment: stage.environment.is_some(),
            lamps: !stage.lamps.is_empty(),
            ssao: stage.output.occlusion > 0.0,
            bloom: stage.output.bloom > 0.0,
            ..Self::PLAIN
        }
    }
}
