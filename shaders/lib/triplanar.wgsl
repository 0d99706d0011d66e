// Triplanar mapping. Positions are in tiles (metres times scale), in world or object space, with unit normals.
// A plane's frame has three columns: where u grows, where the image's top is, and the side the surface faces.
// The method is from Geiss, GPU Gems 3, chapter 1, 2007, and the biplanar form from Quilez, 2020.

/// The frame of the projection along `axis` (0 to 2). No face is mirrored, and all four sides are upright.
fn triplanar_frame(axis: u32, normal: vec3f) -> mat3x3f {
    let side = select(vec3f(1.0), vec3f(-1.0), normal < vec3f(0.0));
    if axis == 0u {
        return mat3x3f(vec3f(0.0, 0.0, -side.x), vec3f(0.0, 1.0, 0.0), vec3f(side.x, 0.0, 0.0));
    }
    if axis == 1u {
        return mat3x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, -side.y), vec3f(0.0, side.y, 0.0));
    }
    return mat3x3f(vec3f(side.z, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, side.z));
}

/// Turns a frame's image anticlockwise. `turn` is the angle's cosine and sine.
fn triplanar_turned(frame: mat3x3f, turn: vec2f) -> mat3x3f {
    return mat3x3f(frame[0] * turn.x + frame[1] * turn.y, frame[1] * turn.x - frame[0] * turn.y, frame[2]);
}

/// Texture coordinates, with v down. Give it a position's derivatives to get gradients that have no seam.
fn triplanar_uv(frame: mat3x3f, position: vec3f) -> vec2f {
    return vec2f(dot(position, frame[0]), -dot(position, frame[1]));
}

/// Raises strengths to a power and makes them sum to 1.
fn triplanar_sharpen(strengths: vec3f, sharpness: f32) -> vec3f {
    // Dividing by the largest first keeps a high power from rounding all three to 0.
    let shares = strengths / max(max(strengths.x, strengths.y), max(strengths.z, 1e-30));
    let weights = select(vec3f(0.0), pow(max(shares, vec3f(1e-30)), vec3f(sharpness)), shares > vec3f(0.0));
    let total = weights.x + weights.y + weights.z;
    return select(vec3f(1.0 / 3.0), weights / max(total, 1e-30), total > 0.0);
}

/// How squarely a surface faces each axis. `offset` is below 0.577, so one part is always left.
fn triplanar_strengths(normal: vec3f, offset: f32) -> vec3f {
    return max(abs(normal) - offset, vec3f(0.0));
}

/// Each projection's share of the blend.
fn triplanar_weights(normal: vec3f, offset: f32, sharpness: f32) -> vec3f {
    return triplanar_sharpen(triplanar_strengths(normal, offset), sharpness);
}

/// Weights in which the higher sample wins. The floor keeps three black samples from giving 0 / 0.
fn triplanar_height_weights(strengths: vec3f, heights: vec3f, sharpness: f32) -> vec3f {
    return triplanar_sharpen(strengths * (heights + 0.01), sharpness);
}

/// The axis that biplanar mapping leaves out. Exact ties go to one axis, never two.
fn biplanar_weakest(normal: vec3f) -> u32 {
    let size = abs(normal);
    return select(select(2u, 1u, size.y < size.z), 0u, size.x < size.y && size.x < size.z);
}

/// Strengths with the weakest at 0. The middle one reaches 0 just as it swaps with the weakest, so there is no seam.
fn biplanar_strengths(normal: vec3f, offset: f32) -> vec3f {
    let size = abs(normal);
    let above = triplanar_strengths(normal, max(offset, min(size.x, min(size.y, size.z))));
    return select(above + 1e-12, vec3f(0.0), vec3u(0u, 1u, 2u) == vec3u(biplanar_weakest(normal)));
}

/// A normal map's texel as a unit vector in the plane's frame. Make `strength.y` negative for a green-down map.
fn triplanar_unpack_normal(texel: vec3f, strength: vec2f) -> vec3f {
    let stored = texel * 2.0 - 1.0;
    // No normal points into its surface, so a blue of nearly 0 means a map of two channels.
    let z = select(stored.z, sqrt(saturate(1.0 - dot(stored.xy, stored.xy))), texel.b < 0.1);
    // The floor on z bounds the slope at 20.
    return normalize(vec3f(stored.xy * strength, max(z, 0.05)));
}

// Each of the next four gives one plane's normal. Sum them by weight, then normalise.
// Golus compares them in "Normal Mapping for a Triplanar Shader", 2017.

/// The mapped normal in the plane's axes, with no regard for the surface's own.
fn triplanar_swizzle(frame: mat3x3f, mapped: vec3f) -> vec3f {
    return frame * mapped;
}

/// The surface's normal, leaned by the map's x and y.
fn triplanar_udn(frame: mat3x3f, mapped: vec3f, normal: vec3f) -> vec3f {
    return normal + frame * vec3f(mapped.xy, 0.0);
}

/// Adds the two normals' x and y, and multiplies their z.
fn triplanar_whiteout(frame: mat3x3f, mapped: vec3f, normal: vec3f) -> vec3f {
    let surface = normal * frame;
    return frame * vec3f(mapped.xy + surface.xy, mapped.z * surface.z);
}

/// Turns the mapped normal onto the surface's. From Barré-Brisebois and Hill, "Blending in Detail", 2012.
fn triplanar_reoriented(frame: mat3x3f, mapped: vec3f, normal: vec3f) -> vec3f {
    let halfway = normal * frame + vec3f(0.0, 0.0, 1.0);
    let flipped = vec3f(-mapped.xy, mapped.z);
    return frame * (halfway * dot(halfway, flipped) / halfway.z - flipped);
}

/// One plane's height gradient. Sum them by weight, then pass the sum to `triplanar_surface_gradient`.
fn triplanar_slope(frame: mat3x3f, mapped: vec3f) -> vec3f {
    return frame * vec3f(-mapped.xy / mapped.z, 0.0);
}

/// The normal of the blended height field. From Mikkelsen, "Surface Gradient-Based Bump Mapping Framework", 2020.
fn triplanar_surface_gradient(normal: vec3f, gradient: vec3f) -> vec3f {
    return normalize(normal - gradient + dot(gradient, normal) * normal);
}
