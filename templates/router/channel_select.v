  // Channel 0 is the default, so two channels need only one select bit.
  always @* begin : select
    integer k;
    reg [WIDTH-1:0] flit;
    flit = flit_i[WIDTH-1:0];
    for (k = 1; k < N; k = k + 1) if (valid_o[k]) flit = flit_i[k*WIDTH +: WIDTH];
    flit_o = flit;
  end
