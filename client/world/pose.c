/* Feet are put on the pedals and hands on the bars; knees and elbows follow. */
#include "client/world/pose.h"

static const double ROCK_RAD = 7 * PI / 180;

static vec3s bone_vector(const Bone *bone, vec3s local)
{
    return vec_step(vec_step(glms_vec3_scale(bone->x, local.x), bone->y, local.y), bone->z,
                    local.z);
}

vec3s bone_point(const Bone *bone, vec3s local)
{
    return glms_vec3_add(bone->origin, bone_vector(bone, local));
}

Bone bone_rolled(const Bone *bone, double angle_rad)
{
    double s = sin(angle_rad);
    double c = cos(angle_rad);
    return (Bone){bone_vector(bone, vec(c, 0, -s)), bone->y, bone_vector(bone, vec(s, 0, c)),
                  bone->origin};
}

static Bone bone_towards(vec3s from, vec3s to)
{
    vec3s y = glms_vec3_normalize(glms_vec3_sub(to, from));
    vec3s z = glms_vec3_crossn(vec(1, 0, 0), y);
    return (Bone){glms_vec3_cross(y, z), y, z, from};
}

/* Two bones from `root` to `tip`, with the joint between them pushed towards `bend`. */
static void reach(vec3s root, vec3s tip, double upper_m, double lower_m, vec3s bend, Bone *upper,
                  Bone *lower)
{
    vec3s line = glms_vec3_normalize(glms_vec3_sub(tip, root));
    double span_m = lesser(glms_vec3_distance(root, tip), upper_m + lower_m);
    double along_m = (span_m * span_m + upper_m * upper_m - lower_m * lower_m) / (2 * span_m);
    vec3s aside = glms_vec3_normalize(vec_step(bend, line, -glms_vec3_dot(bend, line)));
    vec3s joint = vec_step(vec_step(root, line, along_m), aside,
                           sqrt(greater(upper_m * upper_m - along_m * along_m, 0)));
    *upper = bone_towards(root, joint);
    *lower = bone_towards(joint, tip);
}

static void solve_in_bike_space(const Posture *posture, Bone bones[BONE_COUNT])
{
    double standing = posture->standing;
    double low = greater(standing, posture->tucked);
    double stroke = cos(posture->crank_rad);
    vec3s bracket = vec(0, 0, BRACKET_HEIGHT_M);
    vec3s crank = vec(0, stroke, -sin(posture->crank_rad));
    bones[BONE_BIKE] = bone_towards(vec(0, 0, 0), vec(0, 1, 0));
    bones[BONE_CRANKS] = bone_towards(bracket, glms_vec3_add(bracket, crank));

    /* Out of the saddle the body stays upright while the bike rocks beneath it. */
    double sway_m = stroke * lerp(0.012, 0.11, standing);
    vec3s hips =
        vec(0.6 * sway_m * standing, lerp(-0.2, -0.01, standing), lerp(1.02, 1.065, standing));
    double back_rad =
        lerp(lerp(0.56 + 0.2 * posture->drinking, 0.2, posture->tucked), 0.42, standing);
    bones[BONE_TORSO] =
        bone_towards(hips, glms_vec3_add(hips, vec(sway_m, cos(back_rad), sin(back_rad))));
    vec3s neck = bone_point(&bones[BONE_TORSO], vec(0, TORSO_M, 0));
    vec3s head = glms_vec3_add(neck, vec(0, 0.11, lerp(0.14, 0.1, low)));
    bones[BONE_HEAD] = bone_towards(head, glms_vec3_add(head, vec(0, 1, -0.15)));
    bones[BONE_PONYTAIL] = bone_towards(head, glms_vec3_add(head, vec(0.2 * stroke, 1, 0.1)));
    bones[BONE_DEEP_RIMS] = bones[BONE_DISC] = bones[BONE_BIKE];

    for (int i = 0; i < 2; i++) {
        int side = 2 * i - 1;
        vec3s pedal =
            vec_step(vec(side * PEDAL_SPREAD_M, 0, BRACKET_HEIGHT_M), crank, side * CRANK_M);
        /* The heel drops on the way down and lifts on the way up. */
        double heel_rad = lerp(0.85, 1.2, standing) - 0.2 * side * stroke;
        vec3s ankle = vec_step(pedal, vec(0, -cos(heel_rad), sin(heel_rad)), FOOT_M);
        bones[BONE_FOOT + i] = bone_towards(ankle, pedal);
        reach(vec_step(hips, vec(side, 0, 0), 0.09), ankle, THIGH_M, SHIN_M,
              vec(side * 0.06, 1, 0.3), &bones[BONE_THIGH + i], &bones[BONE_SHIN + i]);

        vec3s shoulder = bone_point(&bones[BONE_TORSO], vec(side * 0.17, TORSO_M - 0.04, 0));
        vec3s hand = vec(side * 0.21, lerp(0.6, 0.56, low), lerp(0.94, 0.81, low));
        if (side > 0) {
            vec3s cage = vec(0.04, 0.17, 0.52), lips = glms_vec3_add(head, vec(0.05, 0.2, -0.08));
            /* First down to the cage, and then up to the mouth. */
            float lift = (float)ramp(0.35, 1, posture->drinking);
            vec3s bottle = glms_vec3_lerp(cage, lips, lift);
            hand = glms_vec3_lerp(hand, bottle, (float)ramp(0, 0.35, posture->drinking));
            bones[BONE_BOTTLE] = bone_towards(
                bottle,
                glms_vec3_add(bottle, glms_vec3_lerp(vec(0, 0.6, 0.8), vec(0, -0.8, -0.4), lift)));
        }
        reach(shoulder, hand, UPPER_ARM_M, FOREARM_M, vec(side * 0.5, -1, -0.5),
              &bones[BONE_UPPER_ARM + i], &bones[BONE_FOREARM + i]);
    }
}

void pose_solve(const Posture *posture, const Bone *bike, Bone bones[BONE_COUNT])
{
    solve_in_bike_space(posture, bones);
    Bone rocked = bone_rolled(bike, -ROCK_RAD * posture->standing * cos(posture->crank_rad));
    for (Bone *bone = bones; bone < bones + BONE_SHADOW; bone++)
        *bone = (Bone){bone_vector(&rocked, bone->x), bone_vector(&rocked, bone->y),
                       bone_vector(&rocked, bone->z), bone_point(&rocked, bone->origin)};
}
