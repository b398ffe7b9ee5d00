! Array expressions, which are loops on one line, and contained procedures.
module shapes
  implicit none
contains
  pure elemental integer function bounded(v)
    integer, intent(in) :: v
    bounded = merge(v, 9, v < 9)
  end function

  subroutine unused(a)
    real, intent(inout) :: a(:)
    if (size(a) > 1) a = a(size(a):1:-1)
  end subroutine
end module

program arrays
  use shapes
  implicit none
  integer, allocatable :: a(:, :)
  integer :: i, total

  allocate (a(5, 7))
  a = reshape([(i, i = 1, 35)], shape(a))
  where (mod(a, 3) == 0) a = bounded(a)
  total = 0
  rows: do i = 1, 5
    select case (i)
    case (2)
      cycle rows
    case (3:4)
      total = total + sum(a(i, :), mask=a(i, :) > 8)
    case default
      call add(maxval(a))
    end select
  end do rows
  if (total == 0) stop 1
contains
  subroutine add(v)
    integer, intent(in) :: v
    total = total + v
  end subroutine
end program
