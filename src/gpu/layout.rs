//! Declares a struct that is copied to the GPU, and records its layout so that a test can hold it against the WGSL.

macro_rules! gpu_structs {
    ($($name:ident { $($field:ident: $type:ty,)+ })+) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name {
                $(pub $field: $type,)+
            }
        )+

        /// Each struct's name and size, and each field's name and offset.
        #[cfg(test)]
        #[allow(clippy::type_complexity)]
        pub const LAYOUTS: &[(&str, usize, &[(&str, usize)])] = &[
            $((stringify!($name), size_of::<$name>(), &[$((stringify!($field), std::mem::offset_of!($name, $field)),)+]),)+
        ];
    };
}

pub(crate) use gpu_structs;
