# %% [markdown]
# # 10b. Fast swaps
#
# With 10 of a digit's 64 pixels chosen, there are 540 possible swaps. Trying each one takes a whole regression. But a swap changes only one column, so most of that work is repeated. Can we find the exact gain of every swap, without trying any?
#
# **You will learn to**
#
# - take a column out of a QR factorisation, and put one in;
# - find the exact gain of a swap from a formula;
# - say why a rough score fails, and measure what the formula saves.
#
# **You need** swaps from [chapter 10](10_column_swapping.ipynb), QR from [chapter 6b](06b_svd.ipynb), and the greedy gain from [chapter 9](09_greedy_selection.ipynb). Have a pencil ready. **Time:** about 60 minutes without the optional parts, and 65 for the exercises.
#
# No later chapter needs this derivation. [Chapter 12b](12b_tuning_the_search.ipynb) uses only two results: a table of gains is fast to make, and it can be updated after a swap.
#
# To start the demos, choose **Run ▸ Run All Cells**.

# %%
from timeit import timeit

import matplotlib.pyplot as plt
import numpy as np
import scipy.linalg

from course_lib import ask, datasets
from course_lib.demos import style, use_style
from course_lib.demos.swaps import ShortcutAndExact
from course_lib.textbook.greedy import greedy
from course_lib.textbook.projection import reconstruction_error

use_style()


def show(name, array):
    """Print a small array under its name, rounded. Adding 0 turns -0.0 into 0.0."""
    print(f"{name} =\n{np.round(array, 2) + 0}")


# %% [markdown]
# ## We keep Q, R, B and M
#
# Recall chapter 10's matrix. Columns 0 and 1 are chosen. Their span is the *ground*: all vectors whose last entry is 0.
#
# $$A = \begin{bmatrix} 5 & 3 & 2 & 6 \\ 0 & 4 & 1 & -2 \\ 0 & 0 & 1 & 2 \end{bmatrix}$$
#
# The swap $(i, j)$ removes the *leaver*, at position $i$, and puts in the *newcomer*, column $j$. Its gain $\Delta(i, j)$ is the fall in the error. The swap $(0, 3)$ lost 53 and regained 56, so the error fell from 5 to 2.
#
# The work that we can reuse is in the QR factorisation of the chosen columns, $C = QR$. The columns of $Q$ are [orthonormal](00b_linear_algebra.ipynb#Length-and-right-angles): of length 1, and at right angles (*orthogonal*) to each other. They are axes for the span of $C$.
#
# | symbol | shape | meaning |
# |---|---|---|
# | $R$ | `(k, k)` | the coordinates of the chosen columns on those axes; zero below the diagonal |
# | $B = Q^\top A$ | `(k, n)` | the coordinates of *every* column |
# | $E = A - QB$ | `(m, n)` | the residuals: what the chosen columns miss |
# | $M = E^\top E$ | `(n, n)` | the dot products of the residuals |
#
# $E_j$ is column $j$ of $E$. Its length is a **residual norm**, and its *energy*, or sum of squares, is $M_{jj}$. In our example, $Q$ holds the two axes of the ground.

# %%
A = np.array([[5.0, 3, 2, 6], [0, 4, 1, -2], [0, 0, 1, 2]])
columns = [0, 1]

Q = np.array([[1.0, 0], [0, 1], [0, 0]])
B = Q.T @ A
R = B[:, columns]
E = A - Q @ B
M = E.T @ E

show("R", R)
show("B", B)
show("M", M)

# %% [markdown]
# The part of $M$ for the unchosen columns is called a **Schur complement**. Here you need only the name.
#
# <details><summary>Optional: the Schur complement in its usual form</summary>
#
# $M$ can also be found without $E$, as $M = A^\top A - B^\top B$: all the dot products, minus the part that the chosen columns explain. For example, $M_{22} = (4 + 1 + 1) - (4 + 1) = 1$.
#
# To see why, multiply out, and use $Q^\top A = B$ and $Q^\top Q = I$:
#
# $$M = (A - QB)^\top (A - QB) = A^\top A - B^\top B - B^\top B + B^\top B = A^\top A - B^\top B.$$
#
# Now $B^\top B = A^\top QQ^\top A$, and $QQ^\top$ is chapter 8's projector, $C(C^\top C)^{-1}C^\top$. Put the chosen columns first, and call the others $D$. Then $A^\top A$ has four blocks, and $M$ is zero except in the last:
#
# $$A^\top A = \begin{bmatrix} C^\top C & C^\top D \\ D^\top C & D^\top D \end{bmatrix}, \qquad \text{last block of } M = D^\top D - D^\top C\,(C^\top C)^{-1}\,C^\top D.$$
#
# That is how books define the Schur complement of $C^\top C$ in $A^\top A$. It is what remains of the last block when you use the first rows to make the block $D^\top C$ zero, as you do when you solve equations by elimination.
#
# </details>
#
# ## Givens rotations take a column out
#
# Remove position 0. The column that stays is $(3, 4, 0)$, and its coordinates are the second column of $R$, which is $(3, 4)$. So we delete the first *column* of $R$. We must not delete the first row too: that would lose the 3.
#
# One column should need only one axis, but $(3, 4)$ uses both. So we turn the axes until the first one points along it. The new axes are $(3, 4)/5$ and, at a right angle to it, $(-4, 3)/5$. Make them the rows of a matrix. Multiplying by it takes a dot product with each, which gives the new coordinates:
#
# $$\frac{1}{5}\begin{bmatrix} 3 & 4 \\ -4 & 3 \end{bmatrix} \begin{bmatrix} 3 \\ 4 \end{bmatrix} = \frac{1}{5}\begin{bmatrix} 9 + 16 \\ -12 + 12 \end{bmatrix} = \begin{bmatrix} 5 \\ 0 \end{bmatrix}.$$
#
# That matrix is a **Givens rotation**. The same pattern turns any pair $(a, b)$ into (its length, 0):
#
# $$G = \frac{1}{\sqrt{a^2 + b^2}} \begin{bmatrix} a & b \\ -b & a \end{bmatrix}.$$
#
# Its columns are orthonormal, so $G^\top G$ is [the identity](00c_eigenvectors.ipynb#The-identity-and-the-inverse) $I$, which changes nothing. Put $G^\top G$ between $Q$ and $R$: $QR = QG^\top GR = (QG^\top)(GR)$. The new axes are $QG^\top$, and the new coordinates are $GR$ and $GB$.
#
# With more columns we need more rotations. Here is $R$ for $k = 3$, after deleting its first column. The other columns have moved left, so each has one entry, $\ast$, below the diagonal. A $\times$ is any number. To *rotate* two rows, multiply them by $G$, with the $\ast$ as $b$ and the entry above it as $a$:
#
# $$\begin{bmatrix} \times & \times \\ \ast & \times \\ 0 & \ast \end{bmatrix} \xrightarrow{\text{rotate rows 0, 1}} \begin{bmatrix} \times & \times \\ 0 & \times \\ 0 & \ast \end{bmatrix} \xrightarrow{\text{rotate rows 1, 2}} \begin{bmatrix} \times & \times \\ 0 & \times \\ 0 & 0 \end{bmatrix}$$
#
# The last row ends as zeros. No chosen column uses the last axis now, so we drop it.
#
# In the code, `np.hypot(a, b)` is $\sqrt{a^2 + b^2}$, and `np.delete(R, i, axis=1)` is `R` without column `i`. `R[pair]` is two rows, and `R[:-1]` is all rows but the last.

# %% tags=["textbook"]
from course_lib.textbook.swaps import delete_column, givens

# %%
Q1, R1, B1 = delete_column(Q, R, B, 0)

show("the column that stays", Q1 @ R1[:, 0])

# %% [markdown]
# ## Gram–Schmidt puts a column in
#
# Adding column $j$ is chapter 9's Gram–Schmidt step. Take its residual, and divide by the length. That is the new axis $q$. We put the newcomer last, since the order does not change the span. So $R$ gets a new last column. It holds the newcomer's coordinates on the old axes, and then the residual's length. $B$ gets the new row $q^\top A$.
#
# Our one axis is now $(0.6, 0.8, 0)$. Column 3 has the coordinate 2 on it, and the residual $(4.8, -3.6, 2)$, of length $\sqrt{40}$. So the new $R$ has the columns $(5, 0)$ and $(2, \sqrt{40})$.
#
# No exercise needs the next function, so you can skip its code.
#
# <details><summary>Optional: how to read the code</summary>
#
# `np.block([[a, b], [c, d]])` joins four arrays, with `a` and `b` above `c` and `d`. `B[:, [j]]` is column `j` as a table with one column, and `np.vstack` adds a row.
#
# </details>

# %% tags=["textbook"]
from course_lib.textbook.swaps import insert_column

# %%
Q2, R2, B2 = insert_column(Q1, R1, B1, A, 3)

print("QR is now columns 1 and 3:", np.allclose(Q2 @ R2, A[:, [1, 3]]))
print(f"error = energy of A − energy of B = {np.sum(A**2) - np.sum(B2**2):.0f}")

# %% [markdown]
# We can now *make* a swap in $O(mn)$ operations, mostly for $q^\top A$. To *choose* one, we need a formula.
#
# ## The exact gain, in five steps
#
# When the leaver goes, we lose some explained energy. When the newcomer arrives, we win some back:
#
# $$\Delta(i, j) = \text{regained} - \text{lost}.$$
#
# We find both parts for the swap $(0, 3)$ again, this time without computing new residuals.
#
# ### Step 1. Exactly one direction is lost
#
# Before the swap, the span has $k$ axes. The columns that stay need only $k - 1$. The axis that we drop is a vector $u$ of length 1 (here not a singular vector). It lies in the old span, and is **orthogonal to every column that stays**.
#
# In our example $u = (0.8, -0.6, 0)$. It lies on the ground, and its dot product with $(3, 4, 0)$ is 0. (The rotation above gave $-u$. Either sign will do.) Note that $u$ does not point along the leaver, $(5, 0, 0)$. The next cell only draws this, and you can skip its code.

# %% alt="The ground seen from above. Column 1 stays, and the lost direction u is at right angles to it. Dotted lines drop the four columns onto the line of u, at distances 4, 0, 1 and 6 from the origin."
u = np.array([0.8, -0.6, 0])
plt.axline((0, 0), u[:2], color=style.RED, linestyle="--", label="the lost direction u")
for j, label in enumerate(["0 leaves", "1 stays", "2", "3"]):
    column = A[:, j]
    part = (u @ column) * u  # the part of the column that lies along u
    plt.plot([0, column[0]], [0, column[1]], "o-", color=style.BLUE, markevery=[1])
    plt.plot([column[0], part[0]], [column[1], part[1]], "o:", color=style.GREY, markevery=[1])
    plt.text(column[0] + 0.3, column[1], label)
plt.gca().set(title="The ground, from above", xlabel="row 0", ylabel="row 1", aspect="equal")
plt.axis([-1, 8, -4.5, 4.8])
plt.figlegend(loc="outside lower center")
plt.show()

# %% [markdown]
# ### Step 2. Every column loses its part along u
#
# The component of column $j$ along $u$ is the dot product $z_j = u^\top A_j$. For column 3 it is $0.8 \cdot 6 + (-0.6)(-2) = 6$. All four together are
#
# $$z = A^\top u = (4, 0, 1, 6).$$
#
# In the picture, these are the distances from the origin to the grey dots.
#
# The part $z_j u$ is no longer explained, so it joins the residual. We mark new values with a prime ($'$), which here is not a derivative: $E'_j = E_j + z_j u$.
#
# A residual is orthogonal to the whole old span, and so to $u$. By Pythagoras, its energy therefore grows by $z_j^2$. Add over the columns:
#
# $$\text{lost} = \lVert z\rVert^2 = 16 + 0 + 1 + 36 = 53.$$

# %% [markdown] tags=["question"] name="the other loss"
# The columns are $(5, 0, 0)$, $(3, 4, 0)$, $(2, 1, 1)$ and $(6, -2, 2)$, and the first two are chosen. This time column 1 leaves, and column 0 stays. Find $u$, and then $z$. How much energy is lost?
#
# - [x] = 21 ± 0.1
#   > The lost direction is $(0, 1, 0)$. So $z = (0, 4, 1, -2)$, and its energy is $16 + 1 + 4$.
# - [ ] = 16
#   > That is the leaver's own loss. The other columns also have a part along $u$.
# - [ ] = 25
#   > That is the leaver's whole energy. Column 0 still explains some of it, and other columns lose something too.
# - [ ] = 3
#   > Square the components before you add them.

# %% [markdown]
# ### Step 3. M grows by an outer product
#
# Take the dot product of two new residuals, $E'_2 = E_2 + 1u$ and $E'_3 = E_3 + 6u$. Multiply out the brackets:
#
# $$M'_{23} = \underbrace{E_2^\top E_3}_{M_{23} = 2} + 6\,\underbrace{E_2^\top u}_{0} + 1\,\underbrace{u^\top E_3}_{0} + 1 \cdot 6\,\underbrace{u^\top u}_{1} = 8.$$
#
# The middle terms are 0, because residuals are orthogonal to $u$. So $M_{23}$ grows by $z_2 z_3$. The same happens for any two columns. The table of all such products is the [outer product](00b_linear_algebra.ipynb#Matrix-products) $zz^\top$, a column times a row:
#
# $$M' = M + zz^\top.$$
#
# In chapter 9, a pick subtracted an outer product from $M$. A leaver adds one. Check another entry: $M_{33} + z_3^2 = 4 + 36$, and column 3's new residual does have the energy 40.
#
# <details><summary>Optional: the same proof, with whole matrices</summary>
#
# For all the columns at once, $E' = E + uz^\top$. Here $uz^\top$ is the `(m, n)` matrix whose column $j$ is $z_j u$. [The transpose of a product](00b_linear_algebra.ipynb#The-transpose) reverses its order, so $(uz^\top)^\top = zu^\top$. Then
#
# $$\begin{aligned} M' &= (E^\top + zu^\top)(E + uz^\top) && \text{since } M' = E'^\top E' \\ &= E^\top E + (E^\top u) z^\top + z (u^\top E) + z (u^\top u) z^\top && \text{multiply out} \\ &= M + zz^\top && \text{since } E^\top u = 0 \text{ and } u^\top u = 1. \end{aligned}$$
#
# </details>
#
# ### Step 4. The newcomer wins back its greedy gain
#
# With the leaver gone, adding column $j$ is an ordinary greedy step. [Chapter 9](09_greedy_selection.ipynb) found its gain: the energy of column $j$ of $M'$, divided by that column's diagonal entry.
#
# $$\text{regained} = \frac{\lVert M'_j\rVert^2}{M'_{jj}}, \qquad \text{where } M'_j = M_j + z_j z.$$
#
# That is step 3, because column $j$ of $zz^\top$ is $z_j z$. Try it for $j = 3$:
#
# $$M'_3 = (0, 0, 2, 4) + 6 \cdot (4, 0, 1, 6) = (24, 0, 8, 40), \qquad \text{regained} = \frac{24^2 + 8^2 + 40^2}{40} = 56.$$
#
# We lose 53 and regain 56. The gain is 3, as in chapter 10.
#
# To avoid building $M'$ for every position, multiply out the top of the fraction, as you would $(a + b)^2$:
#
# $$\lVert M_j + z_j z\rVert^2 = \lVert M_j\rVert^2 + 2 z_j\, M_j^\top z + z_j^2 \lVert z\rVert^2.$$
#
# $M$ is symmetric, so its column $j$ is also its row $j$. So $M_j^\top z$ is entry $j$ of the vector $Mz$, which we write $(Mz)_j$. The bottom of the fraction, its *denominator*, is $M'_{jj} = M_{jj} + z_j^2$. Subtract what was lost:
#
# $$\boxed{\;\Delta(i, j) = \frac{\lVert M_j\rVert^2 + 2 z_j (Mz)_j + z_j^2 \lVert z\rVert^2}{M_{jj} + z_j^2} - \lVert z\rVert^2\;}$$
#
# For our swap, $\lVert M_3\rVert^2 = 4 + 16 = 20$ and $(Mz)_3 = 2 \cdot 1 + 4 \cdot 6 = 26$. The formula gives $(20 + 2 \cdot 6 \cdot 26 + 36 \cdot 53)/(4 + 36) - 53 = 3$.
#
# The position $i$ decides which $z$ we use. If the denominator is 0, the newcomer adds no new direction, and the fraction counts as 0. That happens when column $j$ is one of the columns that stay.
#
# ### Step 5. The inverse of R gives every z
#
# In our small example, $u$ was easy to see. A computer finds it from the [inverse](00c_eigenvectors.ipynb#The-identity-and-the-inverse) of $R$:
#
# $$\underbrace{\frac{1}{20}\begin{bmatrix} 4 & -3 \\ 0 & 5 \end{bmatrix}}_{R^{-1}} \underbrace{\begin{bmatrix} 5 & 3 \\ 0 & 4 \end{bmatrix}}_{R} = \begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix}.$$
#
# Let the vector $w$ hold row $i$ of $R^{-1}$. For position 0, $w = (4, -3)/20$.
#
# 1. Row $i$ of the product holds the dot products of $w$ with the columns of $R$. They are 0, except at position $i$. Here $4 \cdot 3 - 3 \cdot 4 = 0$.
# 2. Read $w$ as coordinates on our axes. They describe the vector $Qw$, which lies in the old span. Here it is $(4, -3, 0)/20$.
# 3. Its dot products with the chosen columns are $(Qw)^\top C = w^\top Q^\top Q R = w^\top R$, the same numbers as in line 1. So it is orthogonal to every column that stays, and points along $u$.
# 4. Multiplying by $Q$ keeps lengths (chapter 8), so $u = Qw / \lVert w\rVert$. Here $\lVert w\rVert = 5/20$, which gives $(0.8, -0.6, 0)$.
#
# Put this $u$ into $z^\top = u^\top A$, and use $Q^\top A = B$:
#
# $$z^\top = u^\top A = \frac{w^\top Q^\top A}{\lVert w\rVert} = \frac{w^\top B}{\lVert w\rVert} = \frac{\text{row } i \text{ of } R^{-1}B}{\lVert \text{row } i \text{ of } R^{-1}\rVert}.$$
#
# Check it: 0.8 times the first row of $B$, minus 0.6 times the second, is $(4, 0, 1, 6)$, our $z$.
#
# ### All the gains at once
#
# `np.linalg.inv` gives the inverse. Row $i$ of the array `Z` is the $z$ of position $i$. `keepdims=True` keeps one number per row in the shape `(k, 1)`, so that each length divides its own row.
#
# Row $i$ of `Z @ M` is $z^\top M$, which has the same entries as $Mz$, because $M$ is symmetric. `loss` holds the energy lost at each position.
#
# The rest works entry by entry, on a table of shape `(k, n)`. Broadcasting repeats `loss` in every column, and a vector such as `np.diag(M)` in every row.
#
# `np.zeros_like(Z)` is a table of zeros with the shape of `Z`. `np.divide` writes the fractions into it, but only where `live` is true.

# %% tags=["textbook"]
from course_lib.textbook.swaps import swap_gains

# %%
show("gains", swap_gains(A, columns))

# %% [markdown]
# This is the table that chapter 10 found by trial.
#
# ## A rough score cannot replace the gain
#
# $M$ is large. Would a rough score without it be enough? This shortcut prefers a newcomer with a long residual, and a leaver with a small row of $B$. (In chapter 9, that row's energy was the pick's gain.) The 1 prevents a division by zero:
#
# $$\text{score}(i, j) = \frac{\lVert E_j\rVert^2}{1 + \lVert \text{row } i \text{ of } B\rVert^2}.$$
#
# The score is never negative, so it cannot say that a swap does harm. It also ignores how much the newcomer explains of the other columns. For that we need the dot products in $M$.
#
# <details><summary>Optional: a small example, and why no score without M can be exact</summary>
#
# Take the columns $(3, 0, 0)$, $(0, 2, 0)$ and $(0, 0, 1)$, and start from the first two, which are the best pair. The top score puts column 2 in the place of column 1. The next top score puts column 1 back. The error goes 1, 4, 1, 4, for ever.
#
# Could a better score use only $R$, $B$ and the residual norms? In each of these matrices, choose column 0, and swap it for column 1:
#
# $$\begin{bmatrix} 4 & 0 & 0 \\ 0 & 3 & 3 \\ 0 & 0 & 0 \end{bmatrix}, \qquad \begin{bmatrix} 4 & 0 & 0 \\ 0 & 3 & 0 \\ 0 & 0 & 3 \end{bmatrix}.$$
#
# Both have $R = 4$, $B = (4, 0, 0)$ and residual norms $(0, 3, 3)$. Both lose 16. On the left, column 1 also rebuilds column 2, and regains 18. On the right it regains only 9. The gains are $+2$ and $-7$. So we need the *directions* of the residuals, which $M$ records.
#
# </details>

# %% [markdown] tags=["predict"] name="shortcut"
# Swaps by exact gain improve greedy's choice on the toy matrix. A shortcut uses a rough score instead, and cannot tell when to stop. We stop it after 12 swaps, and keep the best set that it saw. How much of that improvement does it get?
#
# - [ ] Nearly all of it.
#   > That needs a score that ranks the swaps well. This one gives the best swap under 1% of its top score.
# - [ ] About half of it.
#   > More swaps do not mean more sets. The shortcut moves between the same two sets, and never tries a third.
# - [x] None of it.
#   > It makes one harmful swap, takes it back, and repeats. The best set that it sees is the start.

# %% tags=["demo"]
ShortcutAndExact()

# %% [markdown] tags=["notice"]
# Press **12 swaps**. The shortcut moves between the same two sets for ever. The truly best swap, in the green ring, gets under 1% of the top score. The rows of $B$ measure what each column added *when it was picked*, so the last picks look useless. The true loss $\lVert z\rVert^2$ measures what it adds *now*. With **k = 10** every column is needed, and one bad swap triples the error.

# %% [markdown]
# ## The formula is much faster than trial
#
# Gains depend only on the dot products of the columns. So, as in chapter 8, we may replace a tall $A$ by its **triangle**: the $n \times n$ matrix $R$ from the QR factorisation of the *whole* matrix. It has the same dot products, and fewer rows. Here are three ways to fill the table of gains, timed on your machine in milliseconds (ms). Read the output. You can skip the code.

# %% tags=["nbval-ignore-output"]
digits = datasets.digits().features
triangle = np.linalg.qr(digits).R
pixels = greedy(triangle, 10)


def milliseconds(function, matrix):
    """The mean time of five calls of function(matrix, pixels)."""
    # timeit calls a function `number` times, and returns the total seconds.
    # `lambda: ...` makes a small function with no name, for it to call.
    return 1000 * timeit(lambda: function(matrix, pixels), number=5) / 5


print(f"540 trials, estimated from one: {540 * milliseconds(reconstruction_error, digits):7.1f} ms")
print(f"the formula:                    {milliseconds(swap_gains, digits):7.1f} ms")
print(f"the formula, on the triangle:   {milliseconds(swap_gains, triangle):7.1f} ms")

# %% [markdown]
# Trial takes $O(mn^2k^2)$ operations. The formula takes $O(mn^2)$, mostly to form $M$. The triangle has $m = n$, which gives $O(n^3)$.
#
# To stay short, `swap_gains` computes the QR factorisation again at every call. The library's `select_columns` updates its matrices after each swap instead, which takes even fewer operations.
#
# <details><summary>Optional: updating the table in O(n²) operations</summary>
#
# Step 3 showed that the leaver adds $zz^\top$ to $M$. The newcomer then subtracts $vv^\top$, where $v = M'_j / \sqrt{M'_{jj}}$, as in chapter 9. So a whole swap is
#
# $$M \leftarrow M + zz^\top - vv^\top.$$
#
# The formula needs four things: the diagonal of $M$, the energies of its columns, the coefficients $R^{-1}B$ with the lengths that scale them, and the `(k, n)` product $R^{-1}BM$. Each can be updated with a few outer products, in $O(kn)$ operations, once $M$ has been multiplied by a vector or two, in $O(n^2)$.
#
# Each update adds a little rounding error. So the library factorises again from time to time, and checks that the error has really fallen. The code is in `course_lib/selection/swap_state.py`.
#
# </details>
#
# ## Pitfalls
#
# - **Deleting a row of $R$ together with its column.** That row holds parts of the columns that stay. Delete the column, and then rotate.
# - **Taking row $i$ of $B$ for $z$.** In general that is right only for the last position.
# - **Testing a denominator against 0.** Rounding can turn 0 into $10^{-30}$. Compare with a small positive number instead.
# - **Dependent columns.** Then $R$ has no inverse, so step 5 fails.
#
# ## Summary
#
# - Givens rotations take a column out of $Q$, $R$ and $B$. Gram–Schmidt puts one in.
# - The leaver loses $\lVert z\rVert^2$, and turns $M$ into $M + zz^\top$. The newcomer regains its greedy gain on that new $M$.
# - Every $z$ is a scaled row of $R^{-1}B$, so one formula gives all the gains.
# - A score without $M$ cannot be exact, and can repeat the same swaps for ever.
#
# ## Check yourself

# %% [markdown] tags=["question"] name="rotate a pair"
# A Givens rotation turns the pair $(5, 12)$ into a pair whose second entry is 0. What is its first entry?
#
# - [x] = 13 ± 0.01
#   > A rotation keeps the length, which is $\sqrt{5^2 + 12^2}$.
# - [ ] = 5
#   > That only erases the second entry, which makes the vector shorter.
# - [ ] = 17
#   > A rotation keeps the length of a vector, not the sum of its entries.

# %% [markdown] tags=["question"] name="count the rotations"
# Six columns are chosen, at positions 0 to 5. The one at position 2 leaves. How many rotations make $R$ a triangle again?
#
# - [x] = 3
#   > The columns at positions 3, 4 and 5 move left, so each has one entry below the diagonal.
# - [ ] = 5
#   > The columns before the leaver do not move. Have they anything below the diagonal?
# - [ ] = 1
#   > One rotation makes one zero. How many columns move left?

# %% [markdown] tags=["question"] name="a component from the inverse"
# Row 0 of $R^{-1}$ is $(3, 4)$. Column $j$ of $B$ is $(1, 3)$. By how much does the energy of column $j$'s residual grow when position 0 leaves?
#
# - [x] = 9
#   > $z_j = (3 \cdot 1 + 4 \cdot 3)/5 = 3$, and the energy grows by $z_j^2$.
# - [ ] = 225
#   > The lost direction has length 1. Divide by the length of the row first.
# - [ ] = 3
#   > That is the component $z_j$. An energy is a square.
# - [ ] = 1
#   > That takes row 0 of $B$ for $z$. But the lost direction is not the first axis.

# %% [markdown] tags=["question"] name="a gain from z and M"
# A leaver has $z = (2, 1, 1)$. The newcomer is column 1, the middle one. Before the swap, its column of $M$ is $M_1 = (0, 1, 2)$. What is the gain of the swap?
#
# - [x] = 2.5 ± 0.01
#   > $M'_1 = M_1 + 1z = (2, 2, 3)$, so we regain $17/2$. We lose $4 + 1 + 1 = 6$.
# - [ ] = 8.5 ± 0.01
#   > That is what the newcomer regains. Subtract the loss.
# - [ ] = -1
#   > That uses the old $M$, as if the leaver were still there. First apply step 3.

# %% [markdown] tags=["question"] name="no part along u"
# A newcomer has a long residual, but no component along the lost direction, so $z_j = 0$. How much does it regain?
#
# - [ ] Nothing, since it cannot replace the leaver.
#   > It wins back nothing along $u$. But its residual is still a new direction.
# - [x] As much as if the leaver had stayed.
#   > With $z_j = 0$ we have $M'_j = M_j$. So it regains its greedy gain on the old $M$.
# - [ ] Exactly as much as the leaver loses.
#   > That is true when a column is swapped for itself, and then $z_j$ is not 0.

# %% [markdown]
# ## In scipy
#
# scipy has no swap search, but it can make a swap. `qr_delete` and `qr_insert` update $Q$ and $R$, though not $B$. Both work on rows unless you pass `which="col"`. Their axes may point the opposite way to ours, so we compare without signs.

# %%
Q3, R3 = scipy.linalg.qr_delete(Q, R, 0, which="col")  # position 0 leaves
Q3, R3 = scipy.linalg.qr_insert(Q3, R3, A[:, 3], 1, which="col")  # column 3 enters at position 1

print("the same R as ours, except for signs:", np.allclose(np.abs(R3), np.abs(R2)))

# %% [markdown]
# ## Credits and further reading
#
# - The [manual page of `scipy.linalg.qr_delete`](https://docs.scipy.org/doc/scipy/reference/generated/scipy.linalg.qr_delete.html): its options, and its sources. The first is Golub and Van Loan's book *Matrix Computations*.
# - Anav Sood and Trevor Hastie, [A Statistical View of Column Subset Selection](https://arxiv.org/abs/2307.12892) (2023). Their package `pycss` swaps with the update of step 3, one position at a time.
#
# **Practise:** you can now do the rest of [the exercises for chapter 10](../exercises/10_column_swapping.ipynb), where you write `swap_gains` and run your own search on the digits. **Next:** [11. What is guaranteed](11_guarantees.ipynb), which asks how bad a swap optimum can be.
