// Tells people from quadrupeds and other things, and chooses the bones that get bodies.
#include "rig/figure.h"

// For a figure of no known plan. More cost time and add little to a fall.
enum { MAX_GUESSED_PARTS = 64 };

static sn_vec3 middle_of(const sn_figure *figure, const int32_t bones[2])
{
    return sn_lerp(sn_figure_at(figure, bones[0]), sn_figure_at(figure, bones[1]), 0.5f);
}

static int32_t hub_of(const sn_figure *figure, const sn_limb_pair *pair)
{
    return figure->bones[pair->first[0]].up;
}

static sn_vec3 level(sn_vec3 a)
{
    return sn_v3(a.x, 0, a.z);
}

static sn_vec3 line_end(const sn_figure *figure, int32_t bone)
{
    while (figure->bones[bone].next >= 0)
        bone = figure->bones[bone].next;
    return figure->bones[bone].end;
}

static bool stands(const sn_figure *figure, const sn_limb_pair *pair)
{
    return pair->lowest < figure->span.min.y + 0.15f * sn_figure_height(figure);
}

// Legs are long and reach the ground, which sets them apart from a skirt's bones.
static const sn_limb_pair *find_legs(const sn_figure *figure, const sn_limb_pair *pairs, int32_t count)
{
    const sn_limb_pair *best = NULL;
    float most = 0;
    for (const sn_limb_pair *pair = pairs; pair < pairs + count; pair++) {
        float score = pair->length - 3 * (pair->lowest - figure->span.min.y);
        score -= 0.7f * (middle_of(figure, pair->first).y - figure->span.min.y); // An ape's arms reach it too.
        score += pair->hints & SN_HINT_LEG ? 0.2f * figure->size : 0;
        if (stands(figure, pair) && (best == NULL || score > most)) {
            best = pair;
            most = score;
        }
    }
    return best;
}

// Arms are long, bulky and away from the legs. Ears and pigtails start further along the spine than they do.
static const sn_limb_pair *find_arms(const sn_figure *figure, const sn_limb_pair *pairs, int32_t count,
                                     const sn_limb_pair *legs)
{
    const sn_limb_pair *best = NULL;
    float most = 0;
    for (const sn_limb_pair *pair = pairs; pair < pairs + count; pair++) {
        if (sn_distance(middle_of(figure, pair->first), middle_of(figure, legs->first)) < 0.1f * figure->size)
            continue;
        float score = pair->length + figure->bones[pair->first[0]].bulk;
        score *= pair->hints & (SN_HINT_ARM | SN_HINT_LEG) ? 4.0f : 1.0f;
        score *= stands(figure, pair) ? 3.0f : 1.0f;
        bool further = best != NULL && hub_of(figure, pair) != hub_of(figure, best) &&
                       sn_figure_descends(figure, hub_of(figure, pair), hub_of(figure, best));
        if (score > (further ? 2.5f : 1) * most) {
            best = pair;
            most = score;
        }
    }
    return best;
}

static sn_body_plan choose_plan(const sn_figure *figure, const sn_limb_pair *pairs, int32_t count,
                                const sn_limb_pair *arms)
{
    sn_vec3 trunk = sn_sub(figure->shoulders, figure->hips);
    if (trunk.y > sn_length(level(trunk)))
        return SN_PLAN_HUMANOID;
    int32_t standing = 0;
    for (int32_t i = 0; i < count; i++)
        standing += stands(figure, &pairs[i]);
    return standing == 2 && stands(figure, arms) ? SN_PLAN_QUADRUPED : SN_PLAN_OTHER;
}

// Where a point is along the trunk: 0 at the hips and 1 at the shoulders.
static float along_trunk(const sn_figure *figure, sn_vec3 point)
{
    sn_vec3 trunk = sn_sub(figure->shoulders, figure->hips);
    return sn_dot(sn_sub(point, figure->hips), trunk) / sn_max(sn_dot(trunk, trunk), 1e-30f);
}

static void give_body(sn_figure *figure, int32_t bone, sn_role role)
{
    if (bone < 0)
        return;
    figure->bones[bone].body = true;
    figure->bones[bone].role = role;
}

// The bone from `from` up that is nearest to `wanted` along the trunk and within `range`, short of any that carries
// `other`. Or -1.
static int32_t find_cut(const sn_figure *figure, int32_t from, int32_t other, float wanted, sn_range range)
{
    int32_t fork = from, best = -1;
    for (int32_t steps = 0; !sn_figure_descends(figure, other, fork) && steps < 64; steps++)
        fork = figure->bones[fork].up;
    float least = 0;
    for (int32_t at = from; at != fork; at = figure->bones[at].up) {
        float along = along_trunk(figure, sn_figure_at(figure, at));
        if (along > range.min && along < range.max && (best < 0 || sn_abs(along - wanted) < least)) {
            best = at;
            least = sn_abs(along - wanted);
        }
    }
    return best;
}

static void divide_trunk(sn_figure *figure, int32_t leg_hub, int32_t arm_hub)
{
    int32_t chest = find_cut(figure, arm_hub, leg_hub, 0.6f, (sn_range){0.3f, 0.9f});
    float top = chest >= 0 ? along_trunk(figure, sn_figure_at(figure, chest)) : 1;
    int32_t spine = find_cut(figure, arm_hub, leg_hub, 0.4f * top, (sn_range){0.05f, top - 0.15f});
    // A skeleton that is rooted higher up has its pelvis on the way down to the legs.
    bool high_root = along_trunk(figure, sn_figure_at(figure, figure->root)) > 0.45f;
    int32_t pelvis = high_root ? find_cut(figure, leg_hub, arm_hub, 0.25f, (sn_range){-0.2f, 0.45f}) : -1;
    give_body(figure, figure->root, pelvis < 0 ? SN_ROLE_PELVIS : chest < 0 ? SN_ROLE_CHEST : SN_ROLE_SPINE);
    give_body(figure, pelvis, SN_ROLE_PELVIS);
    give_body(figure, spine, chest < 0 ? SN_ROLE_CHEST : SN_ROLE_SPINE);
    give_body(figure, chest, SN_ROLE_CHEST);
}

// The bulkiest child that is no limb and leads on past the shoulders, or -1.
static int32_t child_towards_head(const sn_figure *figure, int32_t bone)
{
    int32_t best = -1;
    for (int32_t at = figure->bones[bone].child; at >= 0; at = figure->bones[at].sibling) {
        const sn_figure_bone *child = &figure->bones[at];
        float along = sn_max(along_trunk(figure, child->rest.position), along_trunk(figure, child->end));
        if (!child->paired && !child->body && along > 1 && (best < 0 || child->bulk > figure->bones[best].bulk))
            best = at;
    }
    return best;
}

// The head is the bone so named, or the one that jaw, eyes and ears spread from, or the last that leaves room for it.
static int32_t find_head(const sn_figure *figure, int32_t neck)
{
    for (int32_t at = neck; at >= 0; at = child_towards_head(figure, at))
        if (figure->bones[at].hints & SN_HINT_HEAD)
            return at;
    float trunk = sn_distance(figure->hips, figure->shoulders), room;
    if (figure->plan == SN_PLAN_HUMANOID)
        room = 0.6f * sn_max(figure->span.max.y - figure->shoulders.y, 0.7f * trunk);
    else
        room = 0.85f * sn_distance(line_end(figure, neck), figure->shoulders);
    int32_t head = neck;
    for (int32_t at = child_towards_head(figure, neck); at >= 0; at = child_towards_head(figure, at)) {
        sn_vec3 offset = sn_sub(sn_figure_at(figure, at), figure->shoulders);
        bool forked = sn_figure_forks(figure, head);
        if ((forked && head != neck) || (figure->plan == SN_PLAN_HUMANOID ? offset.y : sn_length(offset)) > room)
            break;
        head = at;
    }
    return head;
}

static void divide_neck(sn_figure *figure, int32_t arm_hub)
{
    int32_t neck = child_towards_head(figure, arm_hub);
    if (neck < 0 && figure->bones[arm_hub].up >= 0) { // The arms have a bone of their own, beside the neck.
        figure->bones[arm_hub].paired = true;
        neck = child_towards_head(figure, figure->bones[arm_hub].up);
    }
    if (neck < 0)
        return;
    int32_t head = find_head(figure, neck);
    for (int32_t at = head; at != neck; at = figure->bones[at].up)
        figure->bones[figure->bones[at].up].next = at;
    float length = sn_distance(sn_figure_at(figure, neck), sn_figure_at(figure, head));
    if (length > 0.12f * sn_distance(figure->hips, figure->shoulders))
        give_body(figure, neck, SN_ROLE_NECK);
    give_body(figure, head, SN_ROLE_HEAD);
}

// Toes point forward, and knees fold back.
static float evidence_of_facing(const sn_figure *figure, const sn_limb *leg, sn_vec3 forward)
{
    if (leg->lower < 0)
        return 0;
    sn_vec3 toe = line_end(figure, leg->lower), ankle = leg->end >= 0 ? sn_figure_at(figure, leg->end) : toe;
    sn_vec3 left = sn_cross(sn_v3(0, 1, 0), forward);
    return 3 * sn_dot(sn_sub(toe, ankle), forward) / sn_max(figure->bones[leg->upper].reach, 1e-9f) +
           sn_dot(sn_figure_bend(figure, leg->upper, leg->lower, ankle), left);
}

static void face(sn_figure *figure, sn_vec3 forward)
{
    figure->forward = sn_normalize_or(level(forward), sn_v3(0, 0, 1));
    figure->left = sn_cross(sn_v3(0, 1, 0), figure->forward);
}

static void divide_person(sn_figure *figure, const sn_limb_pair *legs, const sn_limb_pair *arms)
{
    // Hip bones may start in one place, so the second bones have a say in which way is sideways.
    sn_vec3 across = sn_sub(figure->bones[legs->first[0]].end, figure->bones[legs->first[1]].end);
    across = sn_add(across, sn_sub(figure->bones[arms->first[0]].end, figure->bones[arms->first[1]].end));
    figure->left = sn_normalize_or(level(across), sn_v3(1, 0, 0));
    int32_t thighs[2], upper_arms[2];
    sn_limb leg[2];
    for (int i = 0; i < 2; i++) {
        leg[i] = sn_figure_divide_limb(figure, legs->first[i], true);
        sn_limb arm = sn_figure_divide_limb(figure, arms->first[i], false);
        give_body(figure, thighs[i] = leg[i].upper, SN_ROLE_THIGH);
        give_body(figure, leg[i].lower, SN_ROLE_SHIN);
        give_body(figure, leg[i].end, SN_ROLE_FOOT);
        give_body(figure, upper_arms[i] = arm.upper, SN_ROLE_UPPER_ARM);
        give_body(figure, arm.lower, SN_ROLE_FOREARM);
        give_body(figure, arm.end, SN_ROLE_HAND);
    }
    figure->hips = middle_of(figure, thighs);
    figure->shoulders = middle_of(figure, upper_arms);
    across = sn_sub(sn_figure_at(figure, thighs[0]), sn_figure_at(figure, thighs[1]));
    face(figure, sn_cross(sn_normalize_or(level(across), figure->left), sn_v3(0, 1, 0)));
    float evidence = evidence_of_facing(figure, &leg[0], figure->forward) +
                     evidence_of_facing(figure, &leg[1], figure->forward) + 0.002f * figure->forward.z +
                     0.001f * figure->forward.x; // With none, glTF's +Z.
    if (evidence < 0)
        face(figure, sn_neg(figure->forward));
}

// An animal's leg has as many parts as it has long bones. Returns the first.
static int32_t divide_animal_leg(sn_figure *figure, int32_t first, sn_role upper)
{
    const sn_figure_bone *bones = figure->bones;
    while (bones[first].next >= 0) { // Pass over bones that only lead out from the spine.
        sn_vec3 step = sn_sub(bones[first].end, bones[first].rest.position);
        if (sn_abs(sn_dot(step, figure->left)) < -step.y)
            break;
        first = bones[first].next;
    }
    (void)sn_figure_divide_branch(figure, first, 0.17f * bones[first].reach, SN_ROLE_OTHER);
    int32_t depth = 0;
    for (int32_t at = first; at >= 0; at = bones[at].next)
        if (bones[at].body)
            give_body(figure, at, (sn_role)((int32_t)upper + (depth < 2 ? depth++ : 2)));
    return first;
}

// How far the body goes on past a pair of legs, upward: a neck rises, and a tail seldom does.
static float evidence_of_head(const sn_figure *figure, const sn_limb_pair *pair, sn_vec3 outward)
{
    sn_vec3 start = middle_of(figure, pair->first);
    float evidence = pair->hints & SN_HINT_ARM ? figure->size : 0, highest = 0;
    for (int32_t i = 0; i < figure->count; i++) {
        const sn_figure_bone *bone = &figure->bones[i];
        sn_vec3 offset = sn_sub(bone->rest.position, start);
        if (!bone->live || sn_dot(offset, outward) <= 0)
            continue;
        highest = sn_max(highest, (bone->flesh.count > 0 ? bone->flesh.max.y : bone->end.y) - start.y);
        if (bone->hints & SN_HINT_HEAD)
            evidence = 2 * figure->size;
    }
    // Skeletons are mostly rooted at the hips.
    return evidence + highest + 0.5f * sn_distance(start, sn_figure_at(figure, figure->root));
}

static void divide_animal(sn_figure *figure, const sn_limb_pair **legs, const sn_limb_pair **arms)
{
    face(figure, sn_sub(figure->shoulders, figure->hips));
    if (evidence_of_head(figure, *legs, sn_neg(figure->forward)) > evidence_of_head(figure, *arms, figure->forward)) {
        const sn_limb_pair *front = *legs;
        *legs = *arms;
        *arms = front;
        face(figure, sn_neg(figure->forward));
    }
    int32_t hind[2], fore[2];
    for (int i = 0; i < 2; i++) {
        hind[i] = divide_animal_leg(figure, (*legs)->first[i], SN_ROLE_THIGH);
        fore[i] = divide_animal_leg(figure, (*arms)->first[i], SN_ROLE_UPPER_ARM);
    }
    figure->hips = middle_of(figure, hind);
    figure->shoulders = middle_of(figure, fore);
}

static bool has_body_below(const sn_figure *figure, int32_t top)
{
    for (int32_t at = top; at >= 0; at = sn_figure_walk(figure, at, top))
        if (figure->bones[at].body)
            return true;
    return false;
}

static bool is_tail(const sn_figure *figure, int32_t bone)
{
    sn_vec3 offset = sn_sub(line_end(figure, bone), figure->hips);
    return !figure->bones[bone].paired && along_trunk(figure, sn_figure_at(figure, bone)) < 0.3f &&
           -sn_dot(offset, figure->forward) > (figure->plan == SN_PLAN_HUMANOID ? 0.5f * sn_length(offset) : 0);
}

// What is left on the trunk and the head. A tail gets bodies, as do an animal's wings or trunk. On a person the rest
// is hair or clothing, which must not swell the shapes.
static void divide_appendages(sn_figure *figure, int32_t from, bool *has_tail)
{
    for (int32_t at = figure->bones[from].child; at >= 0; at = figure->bones[at].sibling) {
        const sn_figure_bone *bone = &figure->bones[at];
        if (bone->reach < 0.12f * figure->size || has_body_below(figure, at))
            continue;
        bool is_long = bone->reach > 0.25f * figure->size && bone->child >= 0;
        if (!*has_tail && is_tail(figure, at)) {
            float length = bone->reach * (figure->plan == SN_PLAN_HUMANOID ? 0.3f : 0.15f);
            *has_tail = sn_figure_divide_branch(figure, at, length, SN_ROLE_TAIL) > 0;
        } else if (is_long && figure->plan == SN_PLAN_QUADRUPED) {
            (void)sn_figure_divide_branch(figure, at, 0.25f * bone->reach, SN_ROLE_OTHER);
        } else if (is_long) {
            for (int32_t below = at; below >= 0; below = sn_figure_walk(figure, below, at))
                figure->bones[below].unfitted = true;
        }
    }
}

static void divide_along_spine(sn_figure *figure, int32_t leg_hub, int32_t arm_hub)
{
    divide_trunk(figure, leg_hub, arm_hub);
    divide_neck(figure, arm_hub);
    bool has_tail = false;
    for (int32_t at = leg_hub; at >= 0; at = figure->bones[at].up)
        divide_appendages(figure, at, &has_tail);
    for (int32_t at = arm_hub; !sn_figure_descends(figure, leg_hub, at); at = figure->bones[at].up)
        divide_appendages(figure, at, &has_tail);
    for (int32_t i = 0; i < figure->count; i++)
        if (figure->bones[i].role == SN_ROLE_HEAD)
            divide_appendages(figure, i, &has_tail);
}

static void divide_anything(sn_figure *figure)
{
    float length = (figure->has_flesh ? 0.05f : 0.01f) * figure->size;
    while (sn_figure_divide_branch(figure, figure->root, length, SN_ROLE_OTHER) > MAX_GUESSED_PARTS)
        length *= 1.25f;
}

static void tell_sides(sn_figure *figure, const sn_limb_pair *pair)
{
    sn_vec3 apart = sn_sub(figure->bones[pair->first[0]].end, figure->bones[pair->first[1]].end);
    bool first_is_left = sn_dot(apart, figure->left) > 0;
    for (int i = 0; i < 2; i++)
        for (int32_t at = pair->first[i]; at >= 0; at = sn_figure_walk(figure, at, pair->first[i]))
            figure->bones[at].side = first_is_left == (i == 0) ? SN_SIDE_LEFT : SN_SIDE_RIGHT;
}

void sn_figure_choose_bodies(sn_figure *figure)
{
    sn_limb_pair pairs[SN_MAX_LIMB_PAIRS];
    int32_t count = sn_figure_pair_limbs(figure, pairs);
    const sn_limb_pair *legs = find_legs(figure, pairs, count);
    const sn_limb_pair *arms = legs != NULL ? find_arms(figure, pairs, count, legs) : NULL;
    face(figure, sn_v3(0, 0, 1));
    if (arms != NULL) {
        figure->hips = middle_of(figure, legs->first);
        figure->shoulders = middle_of(figure, arms->first);
        figure->plan = choose_plan(figure, pairs, count, arms);
    }
    if (arms == NULL || figure->plan == SN_PLAN_OTHER) {
        divide_anything(figure);
        return;
    }
    if (figure->plan == SN_PLAN_HUMANOID)
        divide_person(figure, legs, arms);
    else
        divide_animal(figure, &legs, &arms);
    tell_sides(figure, legs);
    tell_sides(figure, arms);
    divide_along_spine(figure, hub_of(figure, legs), hub_of(figure, arms));
}
