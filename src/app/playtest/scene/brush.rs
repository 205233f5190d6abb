//! Gathers stamps and sprites into as few meshes as there are textures.

use super::stencils::{self, REACH, Stencil};
use crate::app::canvas::{Figure, WHOLE_IMAGE};
use egui::{Color32, Mesh, Painter, Pos2, Rect, TextureId, Vec2, epaint::Vertex, vec2};

pub const EAST: Vec2 = Vec2::RIGHT;

/// Within one layer sprites lie over stamps. `flush` ends a layer, and so does dropping the brush.
pub struct Brush<'a> {
    painter: &'a Painter,
    stamps: Mesh,
    sprites: Vec<Mesh>,
}

impl<'a> Brush<'a> {
    pub fn new(painter: &'a Painter) -> Self {
        Self { painter, stamps: Mesh::with_texture(stencils::texture(painter.ctx()).id()), sprites: Vec::new() }
    }

    pub fn sees(&self, centre: Pos2, radius: f32) -> bool {
        self.painter.clip_rect().expand(radius).contains(centre)
    }

    pub fn stamp(&mut self, stencil: Stencil, centre: Pos2, radius: f32, color: Color32) {
        self.turned(stencil, centre, Vec2::splat(radius), EAST, color);
    }

    /// `radii` lie along and across `forward`, which is a unit vector.
    pub fn turned(&mut self, stencil: Stencil, centre: Pos2, radii: Vec2, forward: Vec2, color: Color32) {
        quad(&mut self.stamps, centre, radii * REACH, forward, stencil.uv(), color);
    }

    pub fn bar(&mut self, rect: Rect, color: Color32) {
        self.stamps.add_rect_with_uv(rect, Rect::from_pos(Stencil::Disc.uv().center()), color);
    }

    /// A line with soft sides.
    pub fn line(&mut self, from: Pos2, to: Pos2, width: f32, color: Color32) {
        let glow = Stencil::Glow.uv();
        let across = Rect::from_min_max(glow.center_top(), glow.center_bottom());
        let half = vec2(from.distance(to) / 2.0, width * REACH);
        quad(&mut self.stamps, from.lerp(to, 0.5), half, (to - from).normalized(), across, color);
    }

    /// Its sprite, or else its shape in its colour. Either is multiplied by `tint`.
    pub fn figure(&mut self, figure: &Figure, centre: Pos2, radii: Vec2, forward: Vec2, tint: Color32) {
        let Some(sprite) = &figure.sprite else {
            return self.turned(Stencil::body(figure.shape), centre, radii, forward, figure.color * tint);
        };
        let half = sprite.resolution_vec2() / sprite.resolution_vec2().max_elem() * radii * 1.3;
        quad(self.mesh_for(sprite.id()), centre, half, forward, WHOLE_IMAGE, tint);
    }

    fn mesh_for(&mut self, texture: TextureId) -> &mut Mesh {
        let index = self.sprites.iter().position(|mesh| mesh.texture_id == texture).unwrap_or_else(|| {
            self.sprites.push(Mesh::with_texture(texture));
            self.sprites.len() - 1
        });
        &mut self.sprites[index]
    }

    pub fn flush(&mut self) {
        let fresh = Mesh::with_texture(self.stamps.texture_id);
        let meshes = [std::mem::replace(&mut self.stamps, fresh)].into_iter().chain(self.sprites.drain(..));
        self.painter.extend(meshes.filter(|mesh| !mesh.is_empty()).map(Into::into));
    }
}

impl Drop for Brush<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

fn quad(mesh: &mut Mesh, centre: Pos2, half: Vec2, forward: Vec2, Rect { min, max }: Rect, color: Color32) {
    // Spelled out in plain numbers, since this runs some 10,000 times a frame in development builds too.
    let (along_x, along_y, across_x, across_y) =
        (forward.x * half.x, forward.y * half.x, -forward.y * half.y, forward.x * half.y);
    let corner = |along: f32, across: f32, x, y| Vertex {
        pos: Pos2 {
            x: centre.x + along * along_x + across * across_x,
            y: centre.y + along * along_y + across * across_y,
        },
        uv: Pos2 { x, y },
        color,
    };
    let first = mesh.vertices.len() as u32;
    mesh.indices.extend_from_slice(&[first, first + 1, first + 2, first + 2, first + 1, first + 3]);
    mesh.vertices.extend_from_slice(&[
        corner(-1.0, -1.0, min.x, min.y),
        corner(1.0, -1.0, max.x, min.y),
        corner(-1.0, 1.0, min.x, max.y),
        corner(1.0, 1.0, max.x, max.y),
    ]);
}
