// Draws one quad for each member of a swarm.

#import bevy_sprite::mesh2d_view_bindings::view
#import bevy_render::color_operations::{linear_rgb_to_oklab, linear_to_srgb}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

// `pipeline.rs` describes these two.
const WHOLE_IMAGE = vec4f(0.0, 0.0, -1.0, -1.0);

struct Look {
    color: vec4f,
    rect: vec4f,
    image_size: vec2f,
    custom_size: vec2f,
    anchor: vec2f,
    flip: vec2f,
    z: f32,
    has_custom_size: u32,
    has_scales: u32,
    has_colors: u32,
    has_rects: u32,
}

@group(1) @binding(0) var<uniform> look: Look;
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var image_sampler: sampler;

struct Member {
    // X, y, and the cosine and sine of the rotation.
    @location(0) pose: vec4f,
    @location(1) scale: f32,
    @location(2) color: vec4f,
    @location(3) rect: vec4f,
}

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, member: Member) -> Corner {
    let scale = select(1.0, member.scale, look.has_scales != 0u);
    let color = select(look.color, member.color, look.has_colors != 0u);
    var rect = select(look.rect, member.rect, look.has_rects != 0u);
    if all(rect == WHOLE_IMAGE) {
        rect = vec4f(0.0, 0.0, look.image_size);
    }

    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    let size = select(rect.zw - rect.xy, look.custom_size, look.has_custom_size != 0u);
    let offset = (corner - 0.5 - look.anchor) * size * scale;
    let turn = member.pose.zw;
    let position = member.pose.xy + offset.x * turn + offset.y * vec2f(-turn.y, turn.x);

    // An image's rows run downward.
    let in_rect = abs(vec2f(corner.x, 1.0 - corner.y) - look.flip);
    let uv = mix(rect.xy, rect.zw, in_rect) / look.image_size;
    return Corner(view.clip_from_world * vec4f(position, look.z, 1.0), uv, color);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    var color = corner.color * textureSample(image, image_sampler, corner.uv);
#ifdef TONEMAP_IN_SHADER
    color = tone_mapping(color, view.color_grading);
#endif
#ifdef SRGB_OUTPUT
    color = vec4f(linear_to_srgb(color.rgb), color.a);
#endif
#ifdef OKLAB_OUTPUT
    color = vec4f(linear_rgb_to_oklab(color.rgb), color.a);
#endif
    return color;
}
